"""Writes recordings with the format's own Python library, and decodes ROS 2 ones as a reference."""

import json
import sys

from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer
from mcap_ros2.decoder import DecoderFactory
from mcap_ros2.writer import Writer as RosWriter

START = 1_710_403_200 * 10**9

SAMPLE = """std_msgs/Header header
uint8 KIND=3 # a constant
int8 tilt -1
float32 temperature
string<=8 unit
float64[] ranges
Pair[2] pairs
int64 count
================================================================================
MSG: lab/Pair
bool on
int16 level
================================================================================
MSG: std_msgs/Header
builtin_interfaces/Time stamp
string frame_id
"""


def write():
    for name in ("NONE", "ZSTD", "LZ4", "loose"):
        with open(f"{name}.mcap", "wb") as file:
            out = Writer(
                file, compression=getattr(CompressionType, name, CompressionType.NONE), use_chunking=name != "loose"
            )
            out.start()
            door, lux, talk, other = (
                out.register_channel(topic, encoding, 0)
                for topic, encoding in (("/door", "json"), ("/lux", "json"), ("/talk", "json"), ("/pose", "protobuf"))
            )
            for channel, messages in (
                (door, {10: {"open": True}, 30: {"open": False}, 50: {"open": True}}),
                (lux, {20: {"value": 1}, 30: {"value": 2}, 40: 3}),
                (talk, {60: {"from": "Bo", "text": "Hi"}, 70: {"stress": 0.5, "support": 0, "hr": {"bpm": 61}}}),
                (other, {80: {}}),
            ):
                for ms, message in messages.items():
                    out.add_message(channel, START + ms * 10**6, json.dumps(message).encode(), 0)
                out.flush()
            out.finish()
    with open("ros.mcap", "wb") as file:
        ros = RosWriter(file)
        message = {
            "header": {"frame_id": "deck"},
            "tilt": -3,
            "temperature": 21.3,
            "unit": "C",
            "ranges": [0.5] * 100,
            "pairs": [{"on": True, "level": -300}, {"on": False, "level": 7}],
            "count": -(2**40),
        }
        ros.write_message("/s", ros.register_msgdef("lab/msg/Sample", SAMPLE), message, START, START)
        ros.finish()


def flatten(value, path):
    if isinstance(value, (list, tuple, bytes)):
        for i, item in enumerate(value):
            yield from flatten(item, f"{path}[{i}]")
    elif isinstance(value, (int, float, str)):
        yield path, value if isinstance(value, str) else float(value)
    else:
        for name in value.__slots__:
            yield from flatten(getattr(value, name), f"{path}.{name}")


def decode(path):
    with open(path, "rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        topics = [c.topic for c in reader.get_summary().channels.values() if "_service_event" not in c.topic]
        for _, channel, message, value in reader.iter_decoded_messages(topics):
            print(json.dumps({"Time": message.log_time, "Fields": dict(flatten(value, channel.topic))}))


if len(sys.argv) > 1:
    decode(sys.argv[1])
else:
    write()
