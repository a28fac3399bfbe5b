"""Learn one joint pipeline from imperfect tools, rules and few labels."""
