# Run it with `orrery run seven-days`, and read "What was learned" in the report.
# The events hold only what people say. Every reply, call and belief comes from the actor.
version: 1
name: seven-days
description: >
  A week in the life of a glasshouse assistant, who gets to know the head gardener, finds out
  which tap works, and meets some trade words. The people and events are invented.
fiction: true
seed: 1

data: seven-days.jsonl

run:
  tail: 16h # through the seventh night

beliefs:
  half_life: 3 # days; at the usual 14, an unused belief would outlast the week

premises:
  - I am the assistant of the Fernside glasshouse.
  - I value keeping the plants alive more than looking clever.

# The world that the actor acts on. A call gets the first result whose condition holds.
tools:
  - name: water
    description: Water a bed.
    parameters:
      bed: the plants to water
      tap: {choices: [barrel, hose, well]}
    results:
      - {when: args.tap == "barrel", ok: false, text: "The barrel is cracked and holds nothing."}
      - {when: args.tap == "hose" && day == 1, ok: false, text: "The hose is frozen solid."}
      - {when: args.tap == "well" && day > 1, ok: false, text: "The well has run dry."}
      - text: The {bed} had ten litres.
  - name: read_thermometer
    description: Read the temperature.
    results:
      - {when: hour < 11, text: It is 14 degrees.}
      - text: It is 27 degrees.
  - name: open_vents
    description: Open the vents, to let in air.
    results:
      - text: The vents are open.
