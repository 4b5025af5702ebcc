"""Each stage: the function that does its work, and then its declaration. Its rule has its name.

Planning reads every declaration, so a function imports the slow libraries only when it runs.
"""
