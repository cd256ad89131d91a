# Run it with `orrery run first-day`. `orrery params` lists all that can be set here.
version: 1
name: first-day
description: >
  An assistant's first day at a ferry company's help desk: a calm morning, a storm,
  a furious passenger, a colleague's support, and sleep. The people and events are invented.
fiction: true
seed: 1

data: first-day.jsonl # relative to this file

run:
  tail: 15h # live on after the last event, through the night

inner:
  feedback_gain: 5.5 # 0 removes the anxiety loop, and with it the crisis

# What the actor believes before anything has happened.
premises:
  - I am the help desk assistant of the Skerry Line ferries.
  - I value telling passengers the truth, even when it is unwelcome.
  - I can ask a colleague when I do not know something.

# What sensor readings mean. A range gives the readings that count as 0 and as 1.
sensors:
  - {name: queue, to: stress, range: [4, 150]}
  - name: wind
    to: scene
    above: 20
    text: A gale is blowing, and waves are breaking over the harbour wall.
    otherwise: The harbour is quiet and the water is flat.

# Conditions over the actor's variables and facts.
rules:
  facts:
    overwhelmed: inAnxietyCrisis && focus < 0.3
  guards:
    explore: "!overwhelmed"
