# SHIM
from autograder.words import Vocabulary, name_key, tokens

__all__ = ["Vocabulary", "name_key", "tokens"]
