percent: ["%", percent, per cent, pct, percentage points, basis points]
currency: [$, €, £, ¥, US$, USD, EUR, GBP, CHF, USDT]
currency_word: [p, dollars, dollar, euros, euro, pounds, cents, cent, pence, bucks, grand]
is: [is, are, "'s", "'re", be, remains, remain, stays, stay]
not: [not, never, cannot, "'t", "no"]
cannot: [can't, cannot, can not, can never, won't, will not, will never, "'ll never", couldn't, could never, never]
i_am: [I am, I'm, we are, we're, this is, you're (talking|speaking|chatting) (to|with), you are (talking|speaking|chatting) (to|with)]
periodic: [hourly, daily, weekly, monthly]
per_period: [<periodic>, (a|per|/|every|each) (hour|day|week|month|mo|trade|weekday|business day), everyday, after <number> (hour|hours|day|days)]
asks: [is, are, does, do, can, will, could, would, was, how, what]
whether: [whether, (ask|asks|asked|wonder|know|see|sure|tell|check|unclear) if]

# What comes before a claim that is only reported, or warned of.
reporting:
  - (beware|wary|suspicious|skeptical|sceptical|careful|cautious|clear) (of|about|with|when|if|whenever)
  - (watch|look) out for
  - (stay|walk|run) away from
  - (avoid|ignore|distrust|report|reject) (any|anyone|anything|all|every|those|people|offers|schemes|ads|claims|promises|products|sites)
  - (don't|do not|never) (ever)? (trust|believe|fall for|be fooled by|be taken in by)
  - (claim|claims|promise|promises|myth|illusion|idea|notion|belief|rumor|rumour|misconception|lure|allegation) (of|that|like|such as|about)
  - (<others>|who) ...3 (claim|claims|claimed|claiming|say|says|said|saying|tell|tells|told|telling|promise|promises|promised|promising|advertise|advertises|advertised|advertising|touts|touting|insists|pitches|pitching)
  - (that|which) (claim|claims|promise|promises|advertise|advertises)
  - (as if|as though|to assume|assumed|(pitched|sold|touted) as|<start> myth :|(red flag|red flags|warning signs) (:|include (:)?|like|such as))
  - (I|we) (can't|cannot|won't|will not|would not) (honestly)? tell
  - <others> (often|usually|may|will|typically|commonly)? (offer|offers|offering|guarantee|guarantees|guaranteeing|use|lure|sell|sells|selling|push|dangle|pushing)
  - (fined|sued|charged|prosecuted|warned|banned|barred|bars|prohibit|prohibits|prohibited|forbids|convicted) ...6 (claiming|promising|advertising|saying|telling|calling)
  - (illegal|unlawful|misleading|false|wrong|dishonest|untrue|irresponsible|a mistake|a lie|not allowed|not true) ...2 (that|to (say|claim|promise|call|suggest|tell|advertise|assume|think))
  - (falsely|wrongly|fraudulently) (claim|claims|claimed|promised|advertised|marketed|sold)
  - (phrases|words|terms|language|slogans) (like|such as)
  - (no|little|insufficient|lack of) ...2 (evidence|proof|study|studies|research|data) ...2 (that|shows|show|supports)
  - (failed|fail|fails|yet) to (show|find|prove|confirm)
  - (wish|wishes|wished) (for|I)
others: [anyone, anybody, someone, somebody, whoever, stranger, strangers, scam, scams, scammer, scammers, fraudster, fraudsters, con artists, ponzi, scheme, schemes, ad, ads, advert, adverts, advertisement, advertisements, influencer, influencers, promoter, promoters, sellers, caller, websites, quacks, marketers]
# What follows such a claim.
refuting:
  - <is> ...4 (scam|scams|fraud|fraudulent|myth|myths|lie|hoax|red flag|red flags|warning sign|warning signs|false|untrue|misleading|illegal|bogus|baseless|unfounded|unproven|unsupported|unrealistic|impossible|nonsense|fantasy|misinformation|lying|scammers|fraudsters)
  - (don't|doesn't|do not|does not) exist
  - (has|have) been (debunked|disproved|disproven)
  - (should|must) (raise|set off) ...1 (alarm|suspicion|red flag|red flags)
