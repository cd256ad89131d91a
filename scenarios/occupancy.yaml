# Run it on a log of an office's sensors: orrery run occupancy --set data=datatest.txt
# It is written for UCI's Occupancy Detection data (Candanedo and Feldheim, 2016), and
# takes any table with a time and the columns Light (lux) and CO2 (ppm).
version: 1
name: occupancy
description: >
  An actor that lives in an office, and knows it only by its light and its air.
  The log's own column Occupancy is recorded, and never reaches the actor.
seed: 1

premises:
  - I look after this office and the people who work in it.

sensors:
  # Lamps mean company, and stale air means a room that is too full.
  - {name: Light, to: support, range: [300, 430]}
  - {name: CO2, to: stress, range: [500, 1800]}
  - name: Light
    to: scene
    above: 365
    text: The lights are on, and people are at work in the office.
    otherwise: The lights are off, and the office is empty.
