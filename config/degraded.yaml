# ORL from two clean images a person, on damaged probes. Run the target `degraded`.
experiment: degraded
recipes: [{name: paper, metrics: prmhd}, robust]
methods: [fisherfaces, lbp, src, tksdl]
train_sizes: [2]
splits: 20
seed: 2027 # No setting was chosen on these splits.
degradations: {blur: [2, 3], noise: 15, resolution: 4, occlusion: 0.3, mask: 0.43, shift: 4}
