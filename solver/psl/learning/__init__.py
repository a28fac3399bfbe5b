"""Learning the weights of rules from true values."""
