"""How the numeric code uses the machine: threads, vector registers and compiled code."""
