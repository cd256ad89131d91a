version: 1
name: night
description: |
  Every part of the format.
fiction: true
seed: 7
data: night.jsonl
inner:
  feedback_gain: 6
sleep.enabled: false
run: {tail: 1.5h}
premises:
  - I like café noir.
sensors:
  - {name: noise, to: stress, range: &loud [30, 90]}
  - {name: noise, to: support, range: *loud}
  - {name: door, to: scene, above: 0.5, text: The door is open.}
rules:
  facts:
    edgy: anxiety > 0.2
  guards:
    explore: "!edgy"
  spontaneous:
    seekComfort: edgy
  invariants:
    bearable: stress <= 1
