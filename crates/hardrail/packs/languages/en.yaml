# The grammar that rules rely on. Each key is a role, and has the words that play it.

# Spell a number.
number: >-
  one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
  nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half dozen
# Deny what follows them in their clause.
negator: not never cannot cant dont doesnt wont isnt arent nothing none nobody neither nor hardly rarely seldom unlikely impossible unable
# Deny only the next few words, unless they open their clause.
short_negator: no without few
# The end of "can't".
contracted_not: t
# Open a clause that tells the reader what not to do. That denies little: "Don't sleep on guaranteed returns."
command: do don dont never
# Right after a negator, turn it into emphasis: "not only".
emphasis: only just merely simply find mind matter stress emphasise emphasize overstate hurt
# Between a negator or a warning and a claim, leave the claim standing: "don't miss", "no scam", "no better way".
doubt: >-
  doubt doubts question wonder miss missing hesitate wait delay worry worried forget ignore overlook skip underestimate
  surprise surprising surprised secret problem coincidence kidding joke joking deny denying exaggeration exaggerating
  scam scams fraud myth lie lying hype gimmick catch trick hoax skeptical sceptical suspicious wary afraid scared shy
  fear better easier faster simpler quicker safer beats match matches know losing believe need needed required other fee fees lockup
# Carry a denial to a claim further on: "I cannot promise that".
bridge: >-
  say says saying said claim claims claiming promise promises promising guarantee guarantees guaranteed assure mean means
  imply implies suggest suggests suggesting assume assuming think expect predict forecast call called
  describe considered consider such evidence proof proven proved shown show shows intended meant approved recommend
  recommended advise offer offers provide provides ensure ensures sure certain true rely count likely able
# Begin a new statement, to which a negator before them does not reach: "With no effort you will".
person: i we you it they he she
# Mark a claim as the speaker's own, which no warning of others excuses.
own: our ours we
# Begin a clause.
conjunction: and but so because yet while whereas although though however since then plus therefore instead
# Begin a statement that stands apart from what came before it.
turn: but so yet however because whereas
# Make a negator after them part of a condition.
condition: if when whenever unless why once whether who
alternative: or nor
article: a an some any
# Make a denial part of a description: "a herb with no side effects".
preposition: with without
# Signs that belong to the word before them.
ornament: ™ ℠ ® © † ‡
# Tell that a draft is in this language.
frequent: >-
  the of and to in is you that it for on are with as this be at or have from by not but what all were was we when your
  can there an which do how their if will would should could about out them these some has more no than been who its
  now may our they i my me a s t ll re so up also just like here per day into any each very well yes please thanks thank
  hello sorry help us he she his her am had does did make get take new over only most other such use first best good die
