# `robust` without each of the parts that are there for damaged probes. Run the target `degraded`.
experiment: ablation_degraded
recipes:
  - robust
  - {base: robust, name: no even scales, even_scales: false}
  - {base: robust, name: no damping, damping: 0}
  - {base: robust, name: not soft, variants: [noisy, blocky, shaded, sunglasses]}
  - {base: robust, name: not noisy, variants: [soft, blocky, shaded, sunglasses]}
methods: [tksdl]
train_sizes: [2]
splits: 5
seed: 2027
degradations: {blur: 2, noise: 15, resolution: 4, occlusion: 0.3, mask: 0.43}
