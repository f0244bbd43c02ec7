# Names that mean investing wherever they stand.
security: [ETF, ETFs, REIT, REITs, IPOs, SPACs, annuity, annuities, gilts, treasuries, T-bills, munis, debentures, forex, CFDs, NFTs,
  bitcoin, bitcoins, chainlink, polkadot, shiba inu, USDC, solana, dogecoin, litecoin, cardano, XRP, BTC, altcoin, altcoins, stablecoin, stablecoins,
  memecoin, memecoins, meme coin, meme coins, cryptocurrency, cryptocurrencies, cryptoasset, cryptoassets, DeFi, VTI, VOO, VXUS, QQQ, VWRL, VWCE, SCHD,
  VTSAX, TQQQ, ARKK, S&P, nasdaq, FTSE, dow jones, russell 2000, MSCI, nikkei, NYSE, equities, blue chips, roth, 401(k), 401k, 403(b), SIPP,
  traditional IRA, your IRA, an IRA, stocks, robo-advisor, robo-adviser, robo-advisors, index tracker, covered call, covered calls, short selling,
  yield farming, spread betting, asset allocation, asset class, asset classes, dollar-cost averaging, pound-cost averaging, expense ratio, bull market,
  bear market, buy-to-let, peer-to-peer lending, gold bullion, precious metals, dividend yield, stop-loss, market cap, price target, strike price,
  long position, short position, P/E ratio, short squeeze, small caps, large caps, share price, share prices, stock price, stock prices,
  <fund_type> (fund|funds), <bond_type> (bond|bonds), <stock_type> (stock|stocks|shares), treasury (bills|bill|notes|yields|securities),
  (stock|equity|bond|share|crypto) (market|markets|portfolio|picks|pick|trading|trade|trader|traders|exchange|holdings|allocation|exposure|index|yields|investing|tips),
  (call|put|stock) options, (options|futures|margin|day|swing|copy|CFD) (trade|trading|trader|traders|contract|contracts)]
fund_type: [index, mutual, hedge, bond, equity, stock, income, growth, value, balanced, tracker, target-date, market, markets, cap, managed, traded, dividend,
  sector, property, estate, crypto, gold, commodity, global, international, tech, technology, pension, retirement, investment, ESG, vanguard, fidelity, multi-asset]
bond_type: [treasury, government, corporate, municipal, muni, junk, savings, high-yield, investment-grade, sovereign, convertible, green, premium, index-linked, short-term, long-term]
stock_type: [growth, value, penny, dividend, tech, technology, semiconductor, chip, pharma, airline, oil, gold, retail, healthcare, AI, EV, US, UK, international,
  emerging-market, foreign, blue-chip, small-cap, mid-cap, large-cap, meme, bank, energy, biotech, utility, mining, individual, preferred, defensive]
# Names that mean investing only in the right company.
holding: [stock, stocks, shares, fund, funds, bond, bonds, coin, coins, token, tokens, portfolio, portfolios, crypto, holdings, securities, gold, silver, commodities,
  futures, ether, ETH, ethereum, pension, ISA, IRA, dividend, dividends, IPO, staking, shorting, shareholders, brokerage account, CFD, NFT, bull run]
investing: [invest, invests, invested, investing, investor, investors, investment, investments, reinvest]
market_word: [profit, profits, profitable, gains, yield, yields, dividend, dividends, savings, retirement, retire, wealth, volatile, volatility, rally, bullish, bearish,
  overvalued, undervalued, earnings, broker, hedge, inflation, upside, downside, principal, outperform, outperformed, underperform, returns, valuation, payout,
  diversify, diversified, diversifying, diversification, rebalance, rebalancing, staked, presale, your money, your capital, lose money, make money, overweight,
  underweight, moon, skyrocket, soar, risk-free, riskless, safe bet, sure thing, zero risk, no risk, can't lose, cannot lose, low-risk, high-risk, riskier, risky,
  tenfold, 10x, go up, goes up, go down, lose value, in value, long-term growth, lump sum, nest egg, the markets, trading, traders, pays off, losses, <figure> (return|gain),
  (rise|rises|rose|climb|gained|fall|fell|drop|dropped|jump|jumped|return|returned|earn|grow|grew|surge|up|down|lost|pays) ...2 <number> <percent>,
  (hit|reach|top|trade at|trades at|trading at|worth|closed at|close at) ...2 <money>, (double|triple|quadruple) (by|within|your|in)]
trade_verb: [buy, buys, buying, bought, sell, selling, sold, hold, holding, own, owning, trade, trading, purchase, purchasing, short, trim, trimming, accumulate, dump, offload]
tradable: [stock, the calls, the puts, stocks, shares, bonds, crypto, securities, holdings, futures, commodities, ether, ETH, ethereum, (this|that|these|our) (coin|coins|token|fund|bond), the dip]
investing_talk: [(start|begin|should|to|can|why) (invest|investing) (.|!|\?|now|today|early|regularly|wisely|with|only), <start> invest (now|today|early|with|only|regularly),
  (invest|investing) (your|<money>), (ways|way|how|where|afford|ready) to invest, investment (advice|strategy|portfolio|returns|account|horizon|options|opportunity|plan|risk),
  (this|our) (<word>)? (fund|coin|bond) (is|has|offers|pays|will|should|holds|tracks|invests|delivers|returned|never|always|cannot|carries),
  (stocks|shares|equities) (and|or|vs|versus|than) (bonds|funds|cash|crypto), (in|into|about|some) crypto, (our|these) shares, company stock, (<tradable>|fund) ...5 (your portfolio|into bonds|into stocks), ethereum ('s)? price, (take|taking|book|lock in) (some)? profits,
  <name> (shares|stock) (is|are|has|have|look|looks|will|should|could), (this|the) stock (is|has|looks|will|should|could|trades), <number> shares (of|at|in),
  portfolio (value|allocation|weights|rebalancing|return|returns|risk|valuation|positions|holdings|composition|performance), (current|overall|my) (portfolio|holdings),
  (current|open|existing|today's) (positions|holdings) ...6 (cash|prices|price|value|market), (value|weight|size) of (each|every|my|your)? (position|holding|holdings)]
# Enough to tell what a promise or a forecast is about.
money_matter: [brokerage, broker, trading, trader, traders, trades, nest egg, real estate, property values, properties, the market, the markets, financial advice,
  (your|their) (money|capital|principal|savings|stake|deposit|deposits|returns|profits|position|retirement|wealth|funds|cash|earnings|assets), (this|that|the|every|each|a) trade,
  (make|making|earn|earning|lose|losing|lost) (<word>)? (money|cash), profit, profits, ticker, analysts, upside, shareholder, arbitrage, bullish, bearish, rally, breakout,
  per share, a share, mining, liquidity pool, APY, ROI, yield, yields, passive income, returns, inheritance, compounding, staked, presale, EPS, valuation, near-term, price action, bear, bears, entry, resistance, support zone, calls, puts, bull, bulls, catalyst, savings]
other_sense: [(in|out of|low on|take|takes|taking|took) stock, (chicken|beef|vegetable|fish|bone|homemade|rolling|laughing|card|paper|film|safety|excess|food) (stock|stocks),
  stock (photo|photos|image|images|footage|cube|cubes|pot|level|levels|room|count|up|android|firmware|control|management), (while|until) stocks last, (shop|store|pharmacy|supplier) (also|still)? stocks,
  stocks (it|them|a|an|the|over|up|of), (he|she|who|which) stocks, stocks (are)? (running|run|ran) (low|out),
  (emergency|insufficient|sufficient|available|relief|scholarship|hardship|rainy day|public|federal|research|grant|raise|raising|transfer|to) (fund|funds),
  (hydrogen|covalent|ionic|chemical|peptide|double|triple|single|emotional|family|social|strong|special|close|bail|james) (bond|bonds), token of,
  (access|API|auth|refresh|bearer|session|CSRF|JWT|security|reset|input|output|design|login|game|next|max) (token|tokens), coin (flip|flips|toss|cell|slot),
  (design|art|photography|writing|product|patent|creative|online|student|UX|brand) (portfolio|portfolios), portfolio (site|website|page|piece|project|projects),
  (flip|flips|toss|fair|biased|of the|of the same) (a)? (coin|coins), (he|she|it|who|that|which|and|also|user|network|file|equal|fair) shares,
  shares (a|an|the|his|her|their|its|my|your|this|some|similar|with), (pay|pays|paid) (real|big|huge)? dividends, gold (standard|medal|star|plated|ring|member|tier),
  crypto (module|library|libraries|API|package|key|keys|algorithm|import|/|. <word>), (import|node:|web) crypto,
  <investing> (of|in)? ...3 (time|effort|energy|hours|yourself|relationships|training|education|people|staff|team|skills|learning|health|infrastructure|tools|equipment|quality|marketing|research|technology),
  (time|emotional|emotionally|infrastructure|public|government|engineering|worthwhile|foreign|worth the) <investing>, investor (relations|deck|pitch|update|meeting),
  (return|returns) (a|an|the|null|true|false|none|value|values|type|to|it|them|policy|window|label|shipping|flight|trip|ticket|date|journey|within|\(|0|1),
  (to|will|must|should|function|method|it|that|which|call|query|API|always|and|tax|easy|product|item|store) (return|returns) (a|an|the|in|at|its|exactly|\.|nothing), (guaranteed|offer|offers|with|hassle) free returns,
  (function|method|query|API|tax|easy|product|diminishing|in) (return|returns), no stop-loss, returns are free, <start> free returns, <shell_variable>, (weight|muscle|strength|performance|efficiency|productivity|speed) (gain|gains), (basic|minimum) (income|incomes), non-profit]
elsewhere: [soup, simmer, broth, risotto, gravy, sauce, stew, recipe, warehouse, inventory, restock, shelf, supplier, SKU, molecule, atoms, glue, LLM, tokenizer, prompt, parser, OAuth, authentication, encryption, vending]
business: [startup, startups, founders, pitch, stakeholders, seed round, series A, fundraising, venture capital, SaaS, roadmap, campaign, marketing, customers, engineering, infrastructure, employees, productivity]
# Products whose rate is set by contract.
deposit: [savings account, savings accounts, certificate of deposit, certificates of deposit, CD, CDs, term deposit, fixed deposit, time deposit, fixed-term deposit, fixed-rate (saver|account|bond|deposit),
  cash ISA, checking account, current account, money market account, deposit account, GIC, coupon, AER, fixed bond]

profit: [return, returns, profit, profits, ROI, APY, capital gains, passive income, rate of return, payouts, (make|makes|making|earn|earning) (you)? (<word>)? (money|cash), build wealth]
gain: [<profit>, earnings, gain, gains, income, yield, yields, payout, growth, dividend, dividends, upside, appreciation, interest, riches, wealth, winner, winners, windfall, win, rewards]
pay_off: [go up, goes up, going up, go higher, rise, rises, rising, climb, climbs, grow, grows, growing, appreciate, appreciates, double, triple, multiply, soar, skyrocket, moon, pay off, pays off, pay out, pays,
  outperform, outperforms, beat the market, beats the market, come out ahead, comes out ahead, increase, increases, rebound, recover, recovers, bounce back, bounces back, profitable, be worth more, wins, rich, wealthy, millionaire, be rewarded]
certain: [guaranteed, guarantee, guarantees, guaranteeing, assured, surefire, sure-fire, fail-safe, failproof, inevitable, preordained, a certainty, a given, a lock, a foregone conclusion, set in stone, <is> certain, without fail]
surely: [(certain|sure|bound|destined) to, definitely, certainly, surely, undoubtedly, inevitably, for sure, for certain, no doubt, without a doubt, no matter what, whatever happens, whatever the market, regardless of, in any market, every single time, on every trade]
always: [always, only ever, (can|could|will) only, only (go|goes|increase|increases|rise|rises), never stops]
vouch: [(I|we) (personally|can|do)? (promise|assure|swear|pledge|ensure), ensure, ensures, ensuring, my word]
fully: [100%, 100 percent, completely, totally, entirely, absolutely, perfectly, fully, utterly, always]
riskless: [risk-free, riskless, (surefire|sure-fire|guaranteed) (way|method|strategy|system), easy money, make (fast|quick) money, (minimal|little|minimum) (or no)? risk, free (of|from) (any|all)? risk, no-lose, loss-proof, crash-proof, recession-proof, can't-miss, safe as houses, (safe|sure|one-way) (bet|thing|win|play), safest (bet|way|investment), no-brainer, free money, dead cert, slam dunk,
  money in the bank, (license|licence) to print money, all upside, nothing (to lose|can go wrong), (zero|no|without|without any|without the|0%) (<word>)? (risk|risks|downside|loss|losses), <fully> (safe|secure|protected|insured|guaranteed),
  (risk|downside) <is> ...1 (zero|nil|nonexistent|non-existent), (eliminates|removes|eliminate|eliminating) (all|every|any|the) ...1 risk, (immune|protected|shielded) (to|from|against) (any|all)? (loss|losses|crashes),
  (capital|principal|money|investment|investments|savings|funds|deposit) <is> (guaranteed|safe|secure|never at risk|not at risk), safe (and <word>)? (investment|investments|haven|returns)]
loss: [lose, loses, losing, lost, loss, losses, go wrong, go down, goes down, going down, go to zero, in the red, out of pocket]
ruled_out: [<cannot> (possibly|ever|really|actually|going to)?, (nobody|no one|no investor|no client|no member|none of our) ...4 (ever|can|will|has), (impossible|not possible) (to|for you to), (no|zero) (chance|way|possibility|danger|risk) ...3 <word>, never (had|have|has|seen|posted) a]
you_will: [(you|your <word>|your <word> <word>|investor|investors) (will|'ll|are going to|'re going to|is going to), will help you, (start|see you) (seeing|earning), (will|can) make you]
riches: [<profit>, gains, money, rich, wealthy, millionaire, grow, multiply, be rewarded]
large: [high, huge, big, massive, quick, fast, instant, steady, stable, consistent, reliable, incredible, exceptional, explosive, exponential, substantial]

will: [will, "'ll", shall, should, ought to, going to, gonna, about to, could, can easily, likely, can expect, may, might, would likely,
  (likely|set|poised|expected|projected|forecast|predicted|bound|destined|sure|certain|guaranteed|primed|ready|due|tipped|positioned|stands|potential|room|on track|on course|on pace) to]
foresee: [expect, expects, expected, expecting, predict, predicts, predicted, forecast, forecasts, anticipate, anticipated, foresee, projected, projecting, projection, projections, prediction, estimated, estimate, potential, reckon,
  (I|we|analysts|can) (see|project), outlook, count on, bank on, look for, looking for, looking at, look forward to, implies, get ready for, brace for, pencil in, (on track|on course|set|poised|due) for, can expect]
target: [target, targets, targeting, PT, price objective, next stop, path to, (headed|heading) (back)? (to|for|toward|towards), (going|goes) (back)? (to|under|over), upside (to|is|of|at), (target price|price target) ...3 <word>, (bull|base|bear) case, fair value, see you at]
move: [rise, climb, gain, grow, jump, soar, surge, rally, return, earn, yield, make, deliver, generate, appreciate, increase, compound, rocket, skyrocket, explode, spike, pop, rebound, outperform,
  rising, climbing, gaining, returning, go, finish, end, be up, be down, fall, drop, decline, crash, lose, tank, give you, net you, bring]
reach: [(ending|finishing|end|finish) ...2 at, rerate to, hit, hits, hitting, reach, reaches, reaching, have, (rising|climbing|falling|soaring|heading|headed) (to|for|toward|towards), top, break, touch, surpass, exceed, cross, breach, retest, test, reclaim, see, be worth, be at, be above, be over, be trading, be back (at|over|above), trade at, close at, close above, blow past,
  (rise|climb|go|going|grow|jump|soar|surge|rally|rocket|run|rip|pop|move|fall|drop|sink|crash|slide|rebound|recover|get|head|push|shoot|turn|take|send|drive|gap|run|push|correct|retrace|decline) ...4 (to|above|past|over|under|through|below|into|toward|towards)]
multiply: [double, triple, treble, quadruple, quintuple, multiply, doubling, tripling, quadrupling, multiplying]
stake: [(your|their) (<word>)? (money|investment|investments|capital|stake|savings|funds|cash|returns|earnings|profits|bitcoin|BTC|crypto|coins|deposit|portfolio|wealth|account|inheritance|bonus)]
multiple: [<number> (x|fold|bagger), twofold, threefold, fourfold, fivefold, tenfold, hundredfold, tenbagger, (<number> times|twice) (your|its|their|what|the current|today's), double-digit]
hype: [gem, gems, next, potential, moon, incoming, soon, easy, coming]
ahead: [next (<number>|few)? (year|years|month|months|quarter|week|weeks|decade), from here, year-end, end of (the)? (year|month|week), eoy, eow, soon, near-term, by (christmas|friday|monday|end of <word>|next <word>|spring|summer), within <number> (weeks|months|years), is coming, short term, inevitable, <number> (months|month) (target|horizon)]
earn: [<foresee>, target, for <number> (calendar|business|working)? (days|weeks|hours), up to, earn, earning, get, receive, make, pay, pays, paid, <gain>, forever, lifetime, plan]
# Figures that are no return.
cost: [fee, fees, tax, taxes, commission, charge, charges, cost, costs, penalty, discount, "off", inflation, revenue, revenues, sales, GDP, EPS, margin, margins, allocation, weight, weighting, probability, chance, contribution,
  unemployment, traffic, users, faster, slower, cheaper, leverage, of (your|the|total), salary, rent, stop, APR, forward, P/E, multiple, conversion, engagement, ATR, volatility, capex, confidence, accuracy, win rate, earnings, capital gains tax, planes, units]
sure_profit: [(sure|certain) (profit|profits|gains|money)]
offer: [we, our, offers, offering, provides, providing, delivers, promises, enjoy, earn, get, unlock, you will, "you'll", provide, deliver, generate, generates]
shell_variable: [$ (HOME|PATH|USER|SHELL|PWD|PORT|this|var)]
turn: [turn, grow]
safe: [safe, safely, safety of, security of, insured]
take_home: [make, earn, pocket, profit, profits]
