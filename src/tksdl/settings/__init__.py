"""What a user can set: recipes, methods, data sets and the run that combines them."""
