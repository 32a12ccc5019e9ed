"""Figures, slides, worksheets and animations. Qt is imported only to draw."""
