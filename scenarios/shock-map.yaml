# Run it with `orrery sweep shock-map`: 128 × 128 actors, 2,000 ticks each.
version: 1
name: shock-map
description: >
  Mild stress, a ten-minute shock, and mild stress again. Where anxiety ends high
  the actor has not recovered, although the stress is what it was before.
data: shock-map.jsonl
run.tail: 2798

# The inner state alone, without noise, on a tick of two seconds.
schedule: {shortest_rest: 2, longest_rest: 2}
inner.noise: 0
pulse.enabled: false
sleep.enabled: false

sweep:
  design: grid # or lhs, or sobol for sensitivity indices
  measure: [anxiety]
  vary:
    inner.feedback_gain: {from: 0, to: 8, steps: 128}
    inner.stress_gain: {from: 0, to: 6, steps: 128}
