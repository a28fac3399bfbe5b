"""From the candidates of the text and its figures to answers."""
