"""Examples of an agent that calls tools, made by code from model-written tables."""
