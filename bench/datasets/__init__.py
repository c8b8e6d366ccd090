"""The table of whole batches."""
