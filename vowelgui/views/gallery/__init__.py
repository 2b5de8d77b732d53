"""The figures of a paper, each from a `FigureSpec` to marks and the table behind them."""
