"""The numerical work under the topic models: bare arrays in, bare arrays out.

Importing its modules loads numba, so the models import them only when they fit.
"""
