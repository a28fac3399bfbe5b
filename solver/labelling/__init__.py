"""The joint model with one stage: each row has one of several classes, and functions vote on which."""
