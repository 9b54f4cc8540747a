"""From answers to points, labels and promotions. Pure functions, with no database."""
