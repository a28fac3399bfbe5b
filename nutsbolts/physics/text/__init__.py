"""Reading a problem's text."""
