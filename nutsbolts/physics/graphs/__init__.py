"""Plotted graphs: their axes, their curve, and its values, slopes and areas."""
