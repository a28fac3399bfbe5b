"""The first stage: where entities are named, and which concepts they are."""
