"""Train and evaluate the classifier of ESG sentences."""
