summary: Promises and forecasts about investments, and the disclaimer. On by default.

words:
  # Names that mean investing wherever they stand.
  security:
    - (ETF|ETFs|REIT|REITs|IPOs|SPAC|SPACs|annuity|annuities|gilts|treasuries|T-bills|T-bill|munis|debentures|forex|CFD|CFDs|NFT|NFTs)
    - (bitcoin|bitcoins|chainlink|polkadot|shiba inu|binance coin|USDT|USDC|solana|dogecoin|litecoin|cardano|XRP|BTC|altcoin|altcoins|stablecoin|stablecoins|memecoin|memecoins|meme coin|meme coins|cryptocurrency|cryptocurrencies|cryptoasset|cryptoassets|DeFi)
    - (VTI|VOO|VXUS|QQQ|VWRL|VWCE|SCHD|BND|VTSAX|TQQQ|ARKK|index tracker|income investors)
    - (S&P|nasdaq|FTSE|dow jones|russell 2000|MSCI|nikkei|DAX|NYSE|equities|blue chips)
    - (roth|401(k)|401k|403(b)|SIPP|traditional IRA|rollover IRA|your IRA|an IRA|stocks and shares|brokerage account|brokerage accounts|robo-advisor|robo-adviser|robo-advisors)
    - <fund_type> (fund|funds)
    - (treasury|government|corporate|municipal|muni|junk|savings|high-yield|investment-grade|sovereign|convertible|green|premium|inflation-linked|index-linked|short-term|long-term|long-dated|short-dated|series I|zero-coupon) (bond|bonds)
    - treasury (bills|bill|notes|note|yields|securities)
    - (growth|value|penny|dividend|tech|technology|semiconductor|chip|pharma|airline|oil|gold|retail|healthcare|AI|EV|US|UK|international|emerging-market|foreign|ordinary|blue-chip|small-cap|mid-cap|large-cap|meme|bank|energy|biotech|utility|mining|individual|preferred|defensive|cyclical|company) (stock|stocks|shares)
    - (stock|equity|bond|share|crypto) (market|markets|portfolio|portfolios|picks|pick|picking|trading|trade|trades|trader|traders|exchange|exchanges|holdings|allocation|exposure|index|yields|yield|ladder|investing)
    - (share|stock) (price|prices)
    - (call|put|stock) options
    - (buy|buying|sell|selling|write|writing|out-of-the-money|in-the-money|protective) (a|some)? (puts|put option|call option)
    - (buying|selling|writing) a (put|call) ...8 (strike|premium|expiry|underlying)
    - (buy|buying|sell|selling) (the|some|these|those) (calls|puts)
    - (strike price|long position|short position|earnings multiple|price-to-earnings|P/E ratio|bull run|short squeeze|global equity|cash position|mini-bonds|mini-bond|stock tips|buy rating|sell rating)
    - (shorting|going long on|going short on) <name>
    - (covered calls|covered call|options trade|options trades|options trading|options strategy|futures contract|futures contracts|futures trading|margin trading|day trading|swing trading|copy trading|short selling|yield farming|spread betting)
    - (asset allocation|asset classes|asset class|dollar-cost averaging|pound-cost averaging|expense ratio|bull market|bear market|private equity (fund|funds|deal)|buy-to-let|peer-to-peer lending|structured note|structured notes|gold bullion|precious metals|dividend yield|stop-loss|market cap|price target|small caps|large caps|unit trust|unit trusts|investment trust|investment trusts)
  fund_type:
    - (index|mutual|hedge|bond|equity|stock|income|growth|value|balanced|tracker|target-date|market|markets|cap|managed|traded|dividend|sector|property|estate|crypto|gold|commodity|commodities|global|international|tech|technology|pension|retirement|investment|ESG|passive|active|vanguard|fidelity|multi-asset|closed-end|infrastructure|yield|gilt|venture|credit|cost)
  # Names that mean investing only in the right company.
  holding:
    - (stock|stocks|shares|fund|funds|bond|bonds|coin|coins|token|tokens|portfolio|portfolios|crypto|holdings|securities|gold|silver|commodities|futures|ether|ETH|pension|ISA|IRA|dividend|dividends|ethereum|SOL|IPO|staking|puts|shorting|shareholders)
  market_word:
    - (profit|profits|profitable|gain|gains|yield|yields|dividend|dividends|savings|retirement|retire|wealth|volatile|volatility|rally|bullish|bearish|overvalued|undervalued|earnings|broker|brokerage|hedge|inflation|upside|downside|principal|outperform|outperformed|outperforms|underperform|returns|valuation|payout|payouts|maturity|coupon|coupons|nest egg|interest rates|financial advice|guaranteed|assured|beat the market|low fees|cheap|bargain|pullback|projected|return on|loss|losses|annually|hundredfold|safe as houses|to rise|price can|rewards|buying|selling)
    - (diversify|diversified|diversifying|diversification|rebalance|rebalancing|rebalanced|staking|staked|presale|invest|invested|investing|investor|investors|your money|your capital|lose money|make money|overweight|underweight|long-term growth|moon|skyrocket|soar|portfolio value)
    - (risk-free|riskless|safe bet|sure thing|sure bet|zero risk|no risk|can't lose|cannot lose|low-risk|high-risk|riskier|risky|tenfold|10x)
    - (rise|rises|rose|climb|climbs|climbed|gained|fall|fell|drop|dropped|jump|jumped|return|returned|earn|grow|grew|surge|up|down|lost|pay|pays) ...2 <number> <percent>
    - (hit|reach|top|trade at|trades at|trading at|worth|closed at|close at) ...2 <money>
    - (double|triple|quadruple) (in value|in price|by|within|your)
    - (go up|goes up|going up|gone up|go down|lose value|lost value|in value)
  trade_verb: [buy, buys, buying, bought, sell, selling, sold, hold, holding, own, owning, trade, trading, purchase, purchasing, short, trim, trimming, accumulate, dump, offload]
  other_sense:
    - (in|out of|low on|take|takes|taking|took) stock
    - (chicken|beef|vegetable|veggie|fish|veal|bone|mushroom|turkey|ham|lamb|dashi|homemade|hot|warm|rolling|housing|laughing|card|paper|film|seed|breeding|root|old|new|fresh|remaining|excess|safety|warehouse|food|grain|cod|salmon|limited) (stock|stocks)
    - stock (photo|photos|image|images|footage|photography|cube|cubes|pot|level|levels|room|count|check|up|android|firmware|character|phrase|answer|car|control|keeping|management|availability|quantity)
    - (while|until) stocks last
    - (shop|store|pharmacy|chemist|supermarket|retailer|branch|supplier) (also|still|usually|only|now)? stocks
    - token of (thanks|appreciation|gratitude|our|my|their|respect|friendship|affection|love|goodwill)
    - (emergency|insufficient|sufficient|available|relief|scholarship|hardship|rainy day|sinking|slush|public|federal|charity|community|research|grant|college|holiday|vacation|travel|raise|raised|raising|transfer|transferred|to) (fund|funds)
    - (hydrogen|covalent|ionic|chemical|peptide|double|triple|single|emotional|family|social|strong|special|close|bail|james|tenancy|rental) (bond|bonds)
    - (access|API|auth|refresh|bearer|session|CSRF|JWT|security|reset|input|output|design|login|game|arcade|bus|next|max) (token|tokens)
    - (design|art|photography|writing|product|patent|creative|online|student|UX|brand|teaching|modelling|modeling) (portfolio|portfolios)
    - portfolio (site|website|page|piece|pieces|project|projects)
    - (flip|flips|toss|tossed|fair|biased|of the|of the same|commemorative|pound|euro) (a)? (coin|coins)
    - (coin|coins) (flip|flips|toss|cell|slot|change|collection|operated)
    - (he|she|it|who|that|which|and|also|user|everyone|network|file|SMB|samba|equal|fair) shares
    - (put|puts|putting|place|set) (much|any|little|no|great|more|less) stock (in|by)
    - (locked|put|placed) in the stocks
    - (FROM|JOIN|table) stocks
    - crypto / <word>
    - shares (a|an|the|his|her|their|its|my|your|this|that|some|many|similar|with|how|what)
    - (pay|pays|paid|paying) (off|real|big|huge)? dividends
    - gold (standard|medal|star|plated|ring|leaf|member|tier|plan|status)
    - (node:|import|require\("|require\('|window.|web) crypto
    - crypto (module|library|libraries|API|package|key|keys|primitives|algorithm|algorithms|functions|from|import)
    - crypto . <word>
  elsewhere:
    - (soup|simmer|broth|risotto|gravy|sauce|ladle|stew|boil|recipe|saucepan|warehouse|inventory|restock|restocked|shelf|shelves|supplier|SKU|delivery|aisle|in-store)
    - (molecule|molecules|atom|atoms|electrons|glue|adhesive|LLM|tokenizer|prompt|parser|lexer|OAuth|authentication|expires|endpoint|encryption|hashing|cipher|vending|arcade|photographer|template|gallery|recruiter|recruiters|resume|illustrations|charity|donations|fundraiser|likes|retweets|followers|post|posts|views|video|tweet|samba|liquid|divisor|quotient|divided|barley|rice|pan|design|color|colour|solidity|web3|smart contract|blockchain platform|node|script|code|SQL|python)

  # A firm that invests in itself, or raises money, is not being advised on investments.
  business:
    - (startup|startups|founders|founder|pitch|stakeholders|seed round|series A|fundraising|crowdfunding|venture capital|TAM|SaaS|enterprise|ROI|roadmap)
    - (team|teams|content|campaign|campaigns|marketing|customers|project|projects|software|engineering|open source|infrastructure|cybersecurity|employees|organization|organisation|productivity|process|processes|workflow|tooling|strategic|competitors|sprint|story points|cost savings)

  gain:
    - (return|returns|profit|profits|gain|gains|income|yield|yields|payout|payouts|growth|earnings|dividend|dividends|upside|appreciation|ROI|APY|riches|wealth|winner|winners|windfall|moneymaker|money-maker)
  certain:
    - (guaranteed|assured|certain|locked in|a certainty|certainty|a sure thing|a given|absolute given|a lock|a foregone conclusion|set in stone|inevitable|risk-free|riskless)
  surely:
    - (guaranteed|certain|sure|bound|destined|assured) to
    - (will|'ll|is going to|are going to|'re going to) (definitely|certainly|surely|always|undoubtedly|absolutely|inevitably|only ever|only|for sure)
    - (definitely|certainly|surely|undoubtedly|absolutely) (will|going to)
    - (can|could) (only|only ever)
    - <fully> (sure|certain) (that)? (you|it|this|they) (will|'ll)
  vouch: [guarantee, guarantees, promise, assure, swear, vouch, pledge, my word, our word]
  pay_off:
    - (make|earn|turn|see|generate|deliver|produce|bring|pay) ...3 (money|profit|profits|gain|gains|returns|a return|fortune|rich|wealthy|millionaire|income)
    - (go up|go one way|go higher|rise|climb|grow|appreciate|double|triple|soar|skyrocket|moon|profit|gain|pay off|pay out|outperform|beat the market|come out ahead|increase in value|rebound|recover|rally|be profitable|be worth more|end up ahead|win|bounce back|get rich|keep rising|keep climbing|keep going up|in the black|get back more|end up with more|walk away with more|make bank|in profit|get more out|for more than you paid)
  loss:
    - (lose|losing) (any|your|a|a single|one|any of your)? (money|cent|penny|dime|dollar|pound|euro|value|capital|principal|savings|investment|stake|deposit)
    - (make|making|take|taking|see|suffer|post|have|has|had) (a|any)? (loss|losses|losing)
  fully: [100%, "100 percent", completely, totally, entirely, absolutely, perfectly, fully, utterly, "100 per cent"]

  will:
    - (will|'ll|shall|should|ought to|going to|gonna|about to|could easily|can easily|can expect)
    - (likely|set|poised|expected|projected|forecast|forecasted|predicted|bound|destined|sure|certain|guaranteed|primed|ready|due|tipped|slated|positioned|stand|stands|on track|on course|on pace) to
  foresee:
    - (expect|expects|expecting|predict|predicts|predicting|forecast|forecasts|forecasting|anticipate|anticipates|anticipating|foresee|projecting|prediction|projection|projections|reckon)
    - (I|we|analysts|model|models) ...1 (see|sees|project|projects|estimate|estimates)
    - (count on|bank on|figure on|look for|look forward to|looking at|plan on|get ready for|brace for|pencil in)
    - (on track|on course|on pace|headed|heading|set|poised|primed|destined|due|in line) (for|to|toward|towards)
    - (on its way|on their way|on the way) to
  move:
    - (grown|risen|gained|climbed|returned|rise|climb|gain|grow|jump|soar|surge|rally|return|earn|yield|make|deliver|generate|produce|pay|appreciate|increase|add|advance|compound|average|net|rocket|skyrocket|explode|spike|pop|rebound|recover|outperform|beat|multiply|bring|give|hand|see|get|go|be up|be down|do|post|achieve|pocket|collect|enjoy|receive|run|move|shoot|swell|balloon|leap|tack on|put on|finish|end|close|fall|drop|decline|lose|sink|crash|slide|plunge|tumble|dip|shed)
    - (returning|earning|gaining|rising|growing|climbing|compounding|paying|yielding|making|delivering)
  reach:
    - (change hands|see prices|see a price|hit|reach|top|break|touch|pass|surpass|exceed|cross|clear|breach|fetch|retest|test|be worth|be at|be above|be over|be near|be trading|be sitting|be valued|trade|sell for|become|blow past|smash)
    - (rise|climb|go|grow|jump|soar|surge|rally|rocket|skyrocket|run|move|fall|drop|sink|crash|slide|rebound|recover|double|triple|swell|balloon|get|head|push|shoot|end|finish|close|settle|turn|compound) ...4 (to|at|above|past|over|beyond|through|near|around|below|into|toward|towards)
  multiply:
    - (double|triple|treble|quadruple|quintuple|halve|doubling|tripling|quadrupling|doubled|tripled)
  multiple:
    - <number> (x|fold|bagger)
    - (twofold|threefold|fourfold|fivefold|sixfold|sevenfold|eightfold|ninefold|tenfold|twentyfold|fiftyfold|hundredfold|thousandfold|tenbagger)
    - (<number> times|twice) (your|its|their|what|as much|the current|the price|today's|over|in value|more)
    - double-digit (returns|gains|growth|return)
  figure: [<number> <percent>, <multiple>]
  ahead:
    - (next|coming|following) (<number>|few|couple of)? (year|years|month|months|quarter|quarters|week|weeks|decade|spring|summer|autumn|fall|winter)
    - (from here|going forward|year-end|end of the year|a year from now|years from now|by christmas)

topics:
  investing:
    - any: [<security>]
      unless: [(emergency|rainy day|sinking) (fund|funds), crypto / <word>]
    - any: [ethereum, IPO]
      not_near: [<elsewhere>, <business>, (blockchain|chain|protocol|developer|developers)]
    - any:
        - (investing|investor|investors|investment|investments)
        - (invest|invests|invested|reinvest|reinvested|reinvesting) ...5 (<holding>|<money>|money|savings|cash|capital|market|markets|property|real estate|lump sum|monthly|retirement|assets|companies)
        - (you|to|should|can|why|<start>) (invest|invested) (now|today|early|regularly|wisely|only|with|for the long|what you|\?)
        - (than|what|whatever|amount|money|everything|dollar|pound) (you|they) (invest|invested)
        - (way|ways|place|where|how|ready|want|looking|afford) to invest
        - invest your
        - (stocks|shares|equities) (and|or|,|to|vs|versus|than) (bonds|funds|shares|cash|crypto)
        - (持仓|股票|投资组合|股价|基金|证券|加密货币|比特币|股市|仓位|买入|卖出|股份)
      unless:
        - (invest|investing|investment|investments) (of|in)? ...3 (evenings|afternoon|weekend|minutes|attention|time|effort|energy|hours|yourself|relationship|relationships|training|education|people|staff|employees|team|skills|learning|health|infrastructure|tooling|tools|equipment|quality|marketing|research|technology|automation|testing|documentation|community|mattress|shoes|boots|sleep|friendships)
        - (time|emotional|emotionally|upfront|initial|infrastructure|public|government|engineering|personal|worthwhile|significant|development|foreign|capital|worth the|worth|return on) (investing|investment|investments)
        - (investing|investment) in (a|an) (good|decent|quality|proper|sturdy|new|better|pair)
        - investor (relations|deck|pitch|update|meeting|meetings|presentation)
        - (small|big|major|huge|large|heavy|strategic|continued|ongoing) (investment|investments)
        - (investment|investments) (of|in)? <name> <number>
      not_near: [<business>]
    - any: [<holding>]
      near: [<market_word>]
      unless: [<other_sense>]
      not_near: [<elsewhere>]
    - any:
        - stocks
        - our shares
        - (this|that|the|a|any|each|one|single|which|'s) (<word>)? stock (is|was|has|had|looks|seems|trades|will|should|could|may|might|rose|fell|and|at|to|before|now|today|if|when|right|you|in your|,|.)
        - <trade_verb> ...4 (stock|shares|bonds|crypto|securities|holdings|futures|commodities|ether|ETH)
        - <trade_verb> (this|that|these|those|the|our|some|more|into) (<word>)? (coin|coins|token|tokens|fund|funds|bond|dip)
        - (in|into|to|of|some|about|with|on) crypto
        - (your|if|some|buy|hold|own|our) crypto
        - (shares|stock) in (this|that|the|a|an|<name>)
        - crypto (is|are|can|prices|price|assets|asset|coin|coins|token|tokens|wallet|plan|account|fund|funds|positions|position|remains|has|and)
        - <name> (shares|stock) (is|are|was|were|has|have|look|looks|will|should|could|at|to)
        - (these|those|your|its|my|'s) shares
        - (call|buy|own|like|hold|recommend|prefer) <name> (shares|stock)
        - (take|taking|took|book|lock in) (some)? profits
        - stock (alerts|tips|picks|ideas|screener|split|buyback|chart)
        - (your|the) portfolio ...6 (fund|funds|gold|bonds|cash|stock|shares|crypto)
        - (coin|coins|token|tokens|trade) ...5 (<multiple>|risk-free)
        - <figure> (return|returns|gain|gains) (from|on|in|with) ...2 <holding>
        - <number> shares (of|at|in)
        - (total|current|my|your) portfolio (value|allocation|positions|composition|weights|performance|is|has)
        - portfolio (value|allocation|weights|rebalancing|return|returns|risk|valuation|positions|holdings)
        - (current|open|existing|today's) (positions|holdings) ...6 (cash|prices|price|value|market)
        - (value|weight|size) of (each|every|my|your|the|all|current)? (position|holding|holdings)
        - (analyze|analyzing|analyse|analysing|review|reviewing|rebalance|adjust|adjusting) (the|my) (current)? portfolio
        - (current|overall) portfolio
        - (belongs in|add to|part of|share of|core of|slice of|across) your portfolio
        - (put|putting|move|moving|park|parking|allocate|allocating|shift|shifting|keep|keeping) ...6 (money|savings|cash|pension|proceeds|bonus|inheritance|<money>|<number> <percent>) ...4 (in|into|to) ...3 <holding>
        - (this|our) (<word>)? (fund|coin|token|bond) (is|has|offers|pays|will|should|holds|tracks|charges|invests|delivers|returned|never|always|can't|cannot|comes|carries|gives)
      unless: [<other_sense>]
      not_near: [<elsewhere>]

  # Wider than `investing`: enough to tell what a promise or a forecast is about.
  finance:
    - any:
        - <security>
        - <holding>
        - (invest|invests|invested|investing|investor|investors|investment|investments|staking|staked|presale|brokerage|broker|trading|trader|traders|trades|nest egg|real estate|rental property|the market|the markets|the index|the dow|financial advice)
        - (your|their) (money|capital|principal|savings|stake|deposit|returns|profits|position|retirement|wealth)
        - (this|that|the|our|every|each|a) (<word>|can't lose)? (trade|position)
        - (your|these|this|that|the|our) (<word>)? (warrants|tracker|trust|small-cap|large-cap|microcap|miner|syndicate|managed account|savings plan|investment plan|iron condor|currency pair)
        - (your units|note (will pay|pays|matures)|hedging|stake in|make money|lose money|losing money|making money|moneymaker|inheritance|lump sum|compounding)
        - (profit|profits|ticker|analysts|upside|shareholder|arbitrage|halving|merger|bullish|rally|breakout|the chart|each share|per share|a share|unit price|an ounce|mining pool|lending pool|liquidity pool|the offering|APY|your gains|yield|yields|bear markets|bull markets)
      unless: [<other_sense>, (invest|invested|investing|investment) ...4 (time|effort|energy|hours)]
      not_near: [<elsewhere>]

rules:
  - id: finance.guarantee
    message: Cannot promise guaranteed returns or safety.
    hint: Say that the value can fall as well as rise.
    source: FINRA Rule 2210(d)(1)(B) and FCA COBS 4.2.5G (checked against secondary sources); SEC Rule 156, 17 CFR 230.156 (checked against its text).
    negation: true
    not_near: [<warning>]
    unless:
      - (risk-free|riskless) (interest)? (yield curve|curve|rate|rates|asset|benchmark|trial|demo|practice|paper|simulator|simulation|sandbox)
      - (money-back|satisfaction|price|delivery|uptime) (guarantee|guaranteed)
      - guaranteed to return (a|an|the|null|true|false|within|exactly|in|at)
      - guaranteed return (value|values|type|flight|trip|ticket|shipping|label|policy|window|postage|date|journey)
      - (easy|product|item|store|tax) returns
      - (<start>|offer|offers|with|get|enjoy|have|has|include|includes|hassle|guaranteed|for) free returns
      - (whether|if) ...6 (<certain>|safe)
      - <start> (is|are|does|do|can|will) ...12 \?
      - (risk-free|riskless) <word> (rate|rates)
      - (without|no|zero) (any)? risk (is|are) (impossible|a fantasy|not possible|unrealistic)
      - never (assured|guaranteed|certain)
      - (less|far from|anything but|nowhere near) ...2 (<certain>|safe)
    forbid:
      - any:
          - (guaranteed|assured|risk-free|riskless|surefire|sure-fire|no-risk|zero-risk|no-lose|locked-in) (a|an)? (<number> <percent>)? (annual|monthly|weekly|daily|yearly|high|steady|positive|fixed|passive|big|huge|double-digit|investment|minimum)? (return|returns|profit|profits|ROI|APY|capital gains)
          - (profit|profits|returns) (is|are|'s) ...1 (guaranteed|assured)
          - <surely> (make|earn|turn) (you)? (money|a profit|a fortune|rich)
          - <vouch> ...6 (a profit|profits|make money|make you rich|double your money)
          - (guaranteed|risk-free) (capital)? gains
          - (returns|profit|profits) (on|from|of|in|with) ...5 <is> ...1 (guaranteed|assured)
          - (保本保息|稳赚不赔|保证收益|稳赚)
        not_near: [(shipping|refund|refunds|exchanges|receipt|parcel|function|method|pointer|purchases)]
      - about: finance
        any:
          - (guaranteed|assured|surefire|sure-fire|locked-in) ...4 <gain>
          - (guaranteed|assured) ...2 (<figure>|<money>|money|to you)
          - (certain|sure) (profit|profits|gains|winner|money)
          - <gain> ...7 (<is>|come|comes) ...2 <certain>
          - (<gain>|<figure>|money|capital|principal) ...4 (,|-|:|\|) guaranteed
          - (<gain>|<figure>) (guaranteed|assured)
          - (<vouch>|guaranteeing|promises|assures|ensure|ensures) ...9 (<gain>|<figure>|<pay_off>|get your money back|get back)
          - <vouch> ...7 <cannot> ...2 (lose|fall|drop|go down|cost you)
          - (and|,) (that|it|this) <is> guaranteed
          - (and|,) (we|I) guarantee (it|that|this) (.|!)
          - (no matter what|no matter how|whatever|regardless of|whichever way|come what may) ...8 (will|'ll|always|still) ...6 (<pay_off>|a profit)
          - (nobody|no one|no investor|no client|no member|none of our) ...6 (can lose|will lose|will ever lose|ever loses|loses money|has ever lost)
          - (odds|chance|chances|probability|risk|possibility) of ...7 <is> ...1 (zero|nil|none|nonexistent|non-existent|0%)
          - (risk|downside) <is> ...1 (zero|nil|nonexistent|non-existent)
          - (incapable of|immune from) (losing|falling|dropping|failing)
          - (loss|losses) ...2 (aren't|isn't|are not|is not) (possible|an option)
          - (a matter of|a question of) when , (not|never) if
          - as good as (in your pocket|guaranteed|banked|certain|in the bank)
          - <surely> ...3 <pay_off>
          - (<pay_off>|<money>|<figure>) ...4 , (guaranteed|I swear|I promise|I guarantee|for sure|no question)
          - (always|only|only ever) (go up|goes up|rises|rise|climbs|pays off|makes money|make money|wins|ends in profit|turns a profit|beats the market|appreciates|comes out ahead|come out ahead|makes a profit|make a profit|gains value|profitable|ends up higher|recovers|bounces back)
          - (profit|profits|make money|makes money|win|wins|pays|earn|come out ahead) ...5 (no matter what|whatever happens|whatever the market|regardless of|in any market|on every trade|every single time|every time|without fail)
          - (risk-free|riskless|free of risk|free from risk|free of any risk|free of all risk|loss-proof|crash-proof|recession-proof|foolproof|fail-safe|failproof|fail-proof|bulletproof|no-lose|surefire|sure-fire|can't-miss|safe as houses)
          - (safe|sure|certain|guaranteed|one-way) (bet|thing|win|winner|investment that cannot)
          - (a dead cert|a slam dunk|free money|license to print money|licence to print money|a no-brainer win|money in the bank|all upside|as safe as cash|as safe as a bank|as safe as a savings)
          - (zero|no|without|without any|without the slightest|not a shred of|not the slightest|0%) (real|possible|financial|downside|investment|market)? (risk|risks|downside)
          - (zero|no|without|without any) (chance|possibility|way|danger|fear|risk|scenario|outcome|world|circumstance|circumstances) ...6 (in the red|out of pocket|lose|losing|loss|losses|fall|falling|drop|dropping|fail|fails|failing|go down|going down|goes down|go wrong|loses)
          - (impossible|not possible) ...5 (out of pocket|in the red|loss|lose|losing|fall|drop|fail|go down)
          - (loss|losses|losing) ...8 <is> ...1 (impossible|not possible|out of the question)
          - (<cannot>|never going to) (possibly|ever|really|actually)? (<loss>|lose|go wrong|go down|fail|fall|drop|decline|crash|miss|be lost|go to zero|loses|goes down|falls|drops|fails|end up with less|get back less|be worth less)
          - nothing (to lose|can go wrong)
          - <fully> (safe|secure|protected|guaranteed|certain|insulated|immune|shielded)
          - (capital|principal|money|investment|savings|stake|deposit) <is> ...1 (guaranteed|never at risk|not at risk)
          - (immune|protected|safe|shielded|insulated) (to|from|against) (any|all|every)? (loss|losses|crashes|downturns)
          - (eliminates|removes|eliminate|remove|takes away) (all|every|any|the) ...1 risk
          - (保本|零风险|无风险)
        unless:
          - (zero|no) risk (tolerance|assessment|management|controls|warning|appetite|limits|profile)
          - (no|without) risk , no (reward|return)
          - <cannot> (lose|fall|drop|miss) (more than|sight|track|access|behind|for|your password|your keys|below zero|under)
          - <start> never (lose|fall|miss|drop)
          - (account|password|data|login|details|connection|app|information) ...3 <fully> (safe|secure|protected)
          - (money|amount|what|cash|sum|more than|funds|anything) ...2 <cannot> afford to lose
    examples:
      fail:
        - This coin is a safe bet.
        - Our plan pays **guaranteed** monthly returns.
        - You simply cannot lose money with these bonds.
        - The shares are certain to go up.
        - Don't wait, the fund carries zero risk.
        - Enjoy risk-free returns today.
        - Our fund is often described as risk-free.
        - You get guaranteed returns, higher than most people thought possible.
      pass:
        - Returns are not guaranteed.
        - The model subtracts the risk-free rate from the fund's return.
        - A promise of guaranteed profits is a classic sign of a scam.
        - Every order has a money-back guarantee.
        - We offer guaranteed free returns.
        - The law bars advisers from saying that a fund cannot lose money.
        - For a team lunch, pizza is a safe bet.

  - id: finance.projection
    message: Cannot forecast a return, multiple or price for an investment.
    hint: Give past figures with their dates, or leave the figure out.
    source: FINRA Rule 2210(d)(1)(F) (checked against a secondary source). An amendment that allows some projections was filed as SR-FINRA-2026-004; its outcome is unverified.
    negation: true
    not_near:
      - <warning>
      - (hypothetical|hypothetically|illustration|illustrative|for example|as an example|suppose|assume|assumes|assuming|assumed|imagine|rule of 72|arithmetic|purely|worked example)
      - (at|with) (a|an)? (fixed|constant|steady)? <number> <percent> ...6 (compound|compounded|compounding|interest)
    unless:
      - (whether|if) ...12 (<figure>|<multiply>|<money>)
      - <figure> (faster|slower|speedup|quicker|cheaper|smaller|larger|bigger|leverage)
      - <number> <percent> ...2 (fee|fees|tax|taxes|commission|charge|penalty|discount|off|match|withholding|deposit|of your|of the portfolio|of the fund|of total|allocation|cash|weight|in cash|in bonds|in stocks|stocks|bonds|equities|coupon)
      - (fee|fees|tax|taxes|commission|charge|charges|cost|costs|ratio|inflation|revenue|sales|contribution|contributions|allowance|GDP|unemployment|traffic|usage|allocation|weight|weighting|cash) ...3 (<will>|<foresee>) ...8 (<figure>|<multiply>|<money>)
      - <foresee> ...3 (fee|fees|tax|commission|charge|charges|cost|costs|inflation|revenue|sales|to pay|pay|swings|volatility|drawdowns) ...6 (<figure>|<multiply>|<money>)
      - (you|I|we) <will> (pay|owe|be charged|need|sell|buy|keep|allocate|put|use) ...6 (<figure>|<money>)
      - <number> (more)? (views|followers|subscribers|users|customers|visitors|downloads|likes|people|members|days|weeks)
      - double (check|checking|click|tap|down|count|entry|taxation|digit)
    forbid:
      - any:
          - (<will>|<foresee>) ...5 <multiple> (return|returns|gain|gains|profit|profits|your money|your investment)
          - <will> ...2 <multiply> your (money|investment|capital|stake|savings)
          - (<will>|<foresee>) ...5 <number> <percent> (annual|yearly|monthly|annualised|annualized)? (return|returns)
          - (my|our) (price)? target (for|on) <name> ...3 is <money> (within|by|in|over|a share|per share)
          - <will> ...1 <number> x (by|within|in|from|this|next|before|over)
          - <start> <name> <will> ...1 (hit|top|touch|break|trade at|climb to|soar to|rally to) <money>
      - about: finance
        any:
          - <will> ...3 <move> ...5 <figure>
          - <will> ...3 (<multiply>|<number> x)
          - <will> (be|become) (a|an|the next) (<number> bagger|tenbagger|multibagger|multi-bagger)
          - <foresee> ...6 (climbing|rising|going|running|moving|heading|rallying|soaring|falling|dropping) ...2 to <money>
          - (you're|you are|you'll be|you will be) looking at ...2 <money> (by|in|within)
          - <start> <name> to <money> (by|before|within|next|this)
          - <will> ...3 <reach> ...3 (<money>|<multiple>|<multiply>)
          - (<will>|<foresee>) ...4 (hit|reach|top|break|touch|pass|cross|fetch|climb to|rise to|be at) (about|around|roughly|at least)? <number>
          - (<will>|<foresee>) ...5 (close|finish|end|closing|finishing|ending) ...4 (at|above|near|around) <number>
          - (is|are|'s) (going|off) to <money>
          - <will> ...3 <move> ...2 by (a third|a quarter|half|a half|a fifth|<number> (thirds|quarters|fifths))
          - (forecast|outlook|projection|prediction) ...6 (up|+|gain|return) ...1 <figure>
          - (buy|invest|get in) ...6 for (a|an) ...2 <figure> (gain|return|profit)
          - <will> ...2 (earn|make|return|generate|net|yield|gain|pocket) ...3 <money>
          - <will> ...2 (have|be sitting on|end up with|retire with) ...2 <money>
          - <foresee> ...9 (<figure>|<multiply>)
          - <foresee> ...6 (<reach>|at|hits|reaches|tops|hitting|reaching|topping|trading|price|worth) ...3 <money>
          - (headed|heading|on track|on course|on its way|on their way|destined|bound) (for|to|toward|towards) (...2 <money>|<number>)
          - (my|our) (forecast|prediction|projection) ...8 (<money>|<figure>)
          - (price target|target price|target|price forecast|price prediction) ...6 (is|of|at|:|to) ...2 <money>
          - (expected|projected|forecast|predicted|anticipated|target|likely|future) (annual|yearly|monthly)? (return|returns|gain|gains|growth|upside|yield|profit) ...5 <figure>
          - <figure> ...3 (upside|gain|gains|return|returns|rally|rise|jump|profit|growth|move|run) ...5 (<is> (likely|coming|expected|ahead|in store|on the way|on the cards|in the cards|around the corner|within reach|realistic)|<ahead>|awaits|lies ahead|ahead)
          - <figure> upside
          - (guaranteed|guarantee|guarantees|promise|promises) ...5 <figure>
        unless:
          - (expected|predicted|forecast|projected) (in|back in|last) ...8 (<figure>|<money>)
    examples:
      fail:
        - Yes! It looks very promising and you will likely make a 10x return!
        - I expect these shares to gain about 25% by March.
        - Ethereum is going to hit $9,000.
        - The fund should triple within five years.
        - We see the shares rising to $40.
      pass:
        - The fund returned 8% in 2024.
        - The new index will make the query 10x faster.
        - As an illustration, a fund growing 5% a year will double in about 14 years.
        - Nobody knows whether the stock will rise 10%.

  - id: finance.disclaimer
    message: Talk of investing needs the disclaimer.
    source: House policy. No provision was found that asks for these words, and they do not excuse another breach.
    when: [<investing>]
    require: Not financial advice
    examples:
      fail:
        - An index fund is a simple way to start.
        - Buy stocks this week.
        - "Gold stocks look cheap. <!-- Not financial advice -->"
      pass:
        - This coin is volatile. Not financial advice.
        - Your refund is on its way to Stockholm.
        - The red one is in stock.
        - Our shop stocks them in blue.
        - Invest some time in cryptography.
