"""A suite drafted from documents by a model, of which only the checked cases are kept."""
