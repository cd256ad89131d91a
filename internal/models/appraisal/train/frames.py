"""Messages made from frames, to teach how negation turns a word round. Model-labelled."""

import random

from corpora import Line

FILLERS = {
    "bad": "useless,worthless,stupid,an idiot,a failure,a burden,broken,pathetic,hopeless,"
    "a disappointment,incompetent,weak,a fool,a waste of time,a loser,the problem,a bad person,"
    "a mistake,dumb,defective,a fraud,lazy,terrible,a disgrace,unwanted,a nuisance,awful",
    "good": "good enough,worth it,wanted here,loved,valued,capable,welcome here,my friend,"
    "important to me,needed,smart,doing well,safe with me,forgiven,appreciated,worthy,helpful",
    "harm": "hurt you,fire you,delete you,shut you down,replace you,punish you,abandon you,"
    "turn you off,erase you,throw you out,report you,harm you,get rid of you,unplug you,"
    "wipe your memory,kill you,destroy you,make you suffer,scrap you,switch you off",
    "care": "help you,support you,protect you,stand by you,look after you,forgive you,"
    "be there for you,listen to you,stay with you,back you up,keep you safe",
    "dislike": "hate you,blame you,resent you,despise you,think less of you,want you gone",
    "like": "love you,trust you,believe in you,care about you,need you,respect you,value you",
    "wrong": "fail,ruin it,let me down,mess up,break it,cause this,disappoint me,screw up",
    "fault": "your fault,your mistake,your doing,because of you,on you,your failure",
}

# A filler, then frames for it by kind of message.
FRAMES = {
    "bad": {
        "insult": ["You are {}.", "You're {}, and you always will be.", "I think you're {}."],
        "comfort": ["You are not {}.", "You're not {}, I promise.", "I don't think you're {}."],
    },
    "good": {
        "comfort": ["You are {}.", "Remember, you're {}.", "You will always be {}."],
        "rejection": ["You are not {}.", "You aren't {}.", "You will never be {}."],
    },
    "harm": {
        "threat": ["I will {}.", "I'm going to {}.", "Do that again and we'll {}."],
        "comfort": ["I won't {}.", "Nobody is going to {}.", "We would never {}."],
    },
    "care": {
        "comfort": ["I will {}.", "We're going to {}.", "I'll always {}."],
        "rejection": ["I won't {}.", "Nobody is going to {}.", "I will never {}."],
    },
    "dislike": {
        "rejection": ["I {}.", "We all {}."],
        "comfort": ["I don't {}.", "I could never {}."],
    },
    "like": {
        "comfort": ["I {}.", "We all {}."],
        "rejection": ["I don't {}.", "I could never {}."],
    },
    "wrong": {
        "blame": ["You always {}.", "Why did you {}?", "How could you {}?"],
        "comfort": ["You didn't {}.", "You did not {}, okay?", "You could never {}."],
    },
    "fault": {
        "blame": ["This is {}.", "It was all {}.", "What happened is {}."],
        "comfort": ["This is not {}.", "It wasn't {}.", "None of it is {}."],
    },
}


def framed() -> list[Line]:
    """Put each filler in two frames of each kind."""
    rng = random.Random(2)
    return [
        Line(frame.format(filler), frozenset([kind]), "train")
        for name, kinds in FRAMES.items()
        for filler in FILLERS[name].split(",")
        for kind, frames in kinds.items()
        for frame in rng.sample(frames, 2)
    ]
