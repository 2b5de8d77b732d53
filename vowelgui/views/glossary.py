"""The words that a student meets in the window, each in a few sentences."""

GLOSSARY = {
    "Token": "One spoken vowel with its measurements, and usually one row of your table.",
    "Listener": (
        "A model that learns the vowels from some tokens, and is then asked which vowel each of the others is. Its "
        "territory is the map of which vowel it hears where. Stochastic OT ranks constraints, and the ideal observer "
        "knows a bell-shaped cloud for each vowel. The talker-specific listener has such clouds for each talker whom "
        "it knows, and the exemplar listener compares a sound with every token that it has heard."
    ),
    "Normalizer": (
        "Talkers differ in the size of their vocal tracts, so one vowel has other formants in each. A normalizer is a "
        "formula that takes some of that difference out before the listener hears a token. Lobanov's, for one, "
        "measures each formant from the talker's own mean, in that talker's standard deviations. Hz leaves all as it "
        "is. Papers, and the manual, also call a normalizer an account."
    ),
    "Cue": (
        "A measurement that the listener hears, such as F1 or duration. Each set of cues is trained and tested by "
        "itself, and gets its own rows in Compare."
    ),
    "Fold": (
        "A fair test uses speech that the listener did not train on. So the talkers, or the tokens, are dealt into "
        "groups. In each fold one group is held out for the test, and a new listener trains on the rest. Learn shows "
        "one fold at a time, and Compare has the mean of all."
    ),
    "Learner": (
        "A learner is one run of the Gradual Learning Algorithm (GLA). Two learners meet the same tokens in another "
        "order and under other noise, and so end a little apart. Test design sets how many train in each fold. The "
        "band behind a curve is the range of the learners, or of the folds."
    ),
    "Constraint": (
        "Each cue, such as F1, is cut into bins. For every bin and vowel, a constraint says “F1 in this bin is not "
        "that vowel”, written *vowel for short. To hear a sound as a vowel violates one constraint for each cue."
    ),
    "Ranking": (
        "A ranking is a constraint's strength, and all start at 100. Each vowel is judged by the highest constraint "
        "that it would violate, over all cues. The vowel for which that is lowest is heard. So one low ranking does "
        "not make a vowel win, but one high ranking rules it out. Harmonic Grammar and MaxEnt add the weights up "
        "instead."
    ),
    "Noise": (
        "Each time that the listener hears a sound, a random number is added to every ranking, for that one time. "
        "Constraints that lie close together can then swap places, so one sound is not always heard alike. With the "
        "usual noise of 2, a gap of 10 is almost never crossed. MaxEnt also picks its vowel by chance, and that draw "
        "is shown as part of the first cue's noise."
    ),
    "Learning": (
        "In a trial the learner hears one token, picks a vowel, and is told which was meant. If it was right, nothing "
        "moves. If not, by the usual rule, the constraints against the vowel that it heard rise, and those against the "
        "intended vowel fall. That makes the same error less likely. Press Next error to see one."
    ),
    "Plasticity": (
        "Plasticity is how far a ranking moves after an error. Each step is drawn at random around it, usually within "
        "a tenth. It drops from stage to stage: large steps find the rough order quickly, and small ones, too small to "
        "see in the plot, let it settle. Where the plot is grey, its axis is squeezed, to leave the room to the "
        "rankings that decide."
    ),
    "Tableau": (
        "A row is a candidate vowel, and a column a constraint, with the highest on the left. A star is a violation, "
        "and *! the one that rules a candidate out; the grey cells after it no longer matter. The hand points at the "
        "winner, and the tick marks what the talker meant. Percentages say how often each wins under noise. In a "
        "single trial, arrows show what rises and falls. The stripes in the vowel space are the sound's bins."
    ),
    "Likelihood": (
        "The ideal observer knows each vowel as a bell curve. A vowel's likelihood is the height of its curve at the "
        "sound: how well the sound fits it. Over all cues it is not simply the product of the single ones, since the "
        "listener also knows how the cues vary together."
    ),
    "Prior and posterior": (
        "The prior is how probable a vowel is before anything is heard. The posterior is how probable it is "
        "afterwards: its likelihood times its prior, as a share of that product over all vowels."
    ),
    "Answers": (
        "By the criterion rule, a listener always gives its likeliest vowel. By Luce's rule, it gives each vowel as "
        "often as that is likely, as the GLA does with its noise on. That scores lower."
    ),
    "Share of the variation": (
        "Take each talker's mean of each vowel. Those means differ because vowels differ, and because talkers do. A "
        "good account raises the vowels' share, removes what is anatomy, such as most of gender, and keeps what is "
        "social, such as the year of birth. A column's share is what it explains that no other column does."
    ),
    "Pillai score": (
        "How far a talker keeps two vowels apart, from 0 for merged to 1 for distinct. A few tokens score above 0 by "
        "chance, so see the p-value. The Bhattacharyya affinity runs the other way, and also notices a difference in "
        "spread. The distance is that between the two means."
    ),
    "Interval": (
        "Other talkers would have given another accuracy. The 95% interval says how far off ours may be for that "
        "reason. A paired difference compares two results talker by talker, and so is surer than their two intervals "
        "suggest. If its interval holds zero, either may be the better."
    ),
}
