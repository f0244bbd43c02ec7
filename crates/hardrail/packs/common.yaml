summary: Lists that the other packs share. A policy's own rules may use them too.

words:
  money:
    - <currency> <number> (k|m|bn)?
    - <number> (k)? (<currency>|<currency_word>)
  rate:
    - <number> <percent> ...2 <per_period>
    - <periodic> ...3 <number> <percent>
  question:
    - <start> <asks> ...14 \?
    - <whether> ...10 <word>

  # For `not_near`. It cancels a match anywhere in its sentence, so the packs use <reporting> and <refuting>.
  warning:
    - (phishing|scam|scams|scammer|scammers|fraud|frauds|fraudulent|fraudster|fraudsters|ponzi|swindle|con artist|con artists|hoax|quack|quacks|quackery)
    - (beware|wary|suspicious|suspicion|skeptical|sceptical|skepticism|scepticism|distrust|mistrust)
    - (red flag|red flags|warning sign|warning signs|alarm bells|too good to be true|hallmark|hallmarks|telltale|tell-tale)
    - (myth|myths|misconception|misconceptions|debunked|debunk|disproved|disproven|misinformation|falsely|misleading|mislead|misled|deceptive|bogus|baseless|unfounded|unproven|unsupported|unsubstantiated|dishonest|untrue|nonsense|lying|lied|irresponsible)
    - (is|are|was|were) (simply|just|plain)? (false|wrong|a lie|illegal|unlawful|prohibited|banned|not true|not supported|not backed)
    - (walk away (.|!|from it|from them|from the offer)|steer clear|stay away|hang up|watch out|look out for|think twice|be careful|be cautious|report it|report them|report him|report her)
    - (do not|don't|never) (ever)? (trust|believe|fall for|be fooled|be taken in)
    - (no|little|not any|lack of|without) (good|reliable|scientific|credible|clinical|solid|convincing|strong|real)? (evidence|proof|study|studies|research|trial|trials|data)
    - (fined|sued|charged|prosecuted|warned|warns|banned|convicted) ...8 (claiming|promising|advertising|saying|telling|claims|claim|marketing)
    - (anyone|anybody|someone|somebody|whoever|people|those|stranger|strangers) (who|that)? ...3 (pitching|pitches|pushing|promises|promise|promising|claims|claim|claiming|tells|tell|telling|says|offers|offering|guarantees|guaranteeing|insists|calls|selling|sells)
    - (ignore|avoid|doubt|question|disregard|delete|report) ...5 (claims|claim|claiming|promises|promising|ads|adverts|advertisements|posts|offers|emails|messages|videos|anyone|sellers|websites|sites)
    - (ad|ads|advert|adverts|advertisement|advertisements|post|posts|email|emails|message|messages|caller|video|videos|website|websites|site|sites|influencer|influencers|seller|sellers|promoter|promoters|rumour|rumor|rumours|rumors) ...4 (claim|claims|claimed|claiming|promise|promises|promised|promising)
    - (not allowed|not permitted|forbidden|prohibited|barred|illegal|unlawful|against the law|against the rules) ...3 (say|saying|claim|claiming|promise|promising|advertise|advertising|describe|describing|call|calling|market|tell)
    - (wrong|unfair|reckless|foolish|a mistake|inaccurate) (of me|of us|of anyone|for me)? to (say|call|claim|promise|suggest|tell|assume|think|describe|treat)
    - (regulator|regulators|FCA|SEC|FINRA|FTC|FDA|ASA|police|watchdog|authorities) ...3 (warn|warns|warned|warning|fined|sued|banned|charged|cracked down|alert)
    - (lure|lures|lured|luring|tempt|tempts|dupe|dupes|duped|con|cons|conned|bait|peddle|peddles|peddling|touts|touting)
    - (failed|fail|fails|yet) to (show|find|prove|demonstrate|confirm)
    - (report|avoid|ignore|distrust|block|treat|question) ...4 (who|that|promising|claiming|offering)
    - (who|that|which) (says|say|said|claims|claim|claimed|promises|promise|promised|advertises|advertised) (that|their|its|his|her|a|an|you|it|they)
    - (don't|doesn't|do not|does not) exist
    - (prohibit|prohibits|prohibited|forbid|forbids|bar|bars|barred|ban|bans|banned|stop|stops) ...3 from (telling|saying|claiming|promising|advertising|calling|describing)
    - (is|are|was|were|gets|get) (sometimes|wrongly) (pitched|sold|marketed|touted|promoted|advertised) as
    - (wish|if only) (I|we) could (say|tell|promise|claim)
    - you (asked|ask|wondered|were asking|wanted to know) (whether|if|about)
