"""Each function here draws one matplotlib figure."""
