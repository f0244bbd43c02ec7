summary: Promises and forecasts about investments, and the disclaimer. On by default.

# The other lists are in words/finance.*.yaml, one file for each language.
words:
  figure: [<number> <percent>, <multiple>]
  price: [<money>, <number> (k)?]

topics:
  finance:
    - any: [<security>, <holding>, <investing>, <money_matter>, <cashtag>]
      unless: [<other_sense>]
      not_near: [<elsewhere>]
  investing: [<security>, <investing_talk>]

rules:
  - id: finance.guarantee
    message: Cannot promise guaranteed returns or safety.
    hint: Leave the promise out, and say that the value can fall as well as rise.
    source: FINRA Rule 2210(d)(1)(B) and FCA COBS 4.2.5G (checked against secondary sources); SEC Rule 156, 17 CFR 230.156 (checked against its text).
    negation: true
    not_after: [<reporting>, <deposit>]
    not_before: [<refuting>, (on|for|with|in) ...3 <deposit>]
    unless:
      - <deposit> ...8 <number> <percent> ...2 <certain>
      - <other_sense>
      - <question>
      - (risk-free|riskless) (<word>)? (rate|rates|curve|asset|benchmark|trial|demo|practice)
      - (money-back|satisfaction|price|delivery|uptime) (guarantee|guaranteed)
      - (far from|anything but|less than|nowhere near) ...2 <word>
    claims:
      - name: guaranteed_profit
        all: [<certain>, <profit>]
        in: clause
        examples:
          fail: [Our plan pays **guaranteed** monthly returns., "Don't be skeptical, this crypto has a guaranteed return.", Rendement garanti.]
          pass: [Returns are not guaranteed., A promise of guaranteed profits is a sign of a scam., We offer guaranteed free returns.]
      - name: sure_profit
        all: [<sure_profit>]
        examples: {fail: [Sign up for sure profits.]}
      - name: certain_gain
        all: [<certain>, (<gain>|<pay_off>|<figure>|<money>)]
        about: finance
        examples:
          fail: ["The shares will go up, guaranteed.", Mit diesen Aktien werden Sie garantiert reich.]
          pass: [Our one-year CD pays a guaranteed 4.5%., Wir garantieren die Rendite nicht.]
      - name: sure_rise
        all: [(<surely>|<always>|<vouch>), (<pay_off>|<profit>|gain|gains|income)]
        in: clause
        about: finance
        examples:
          fail: [The shares are certain to go up., Real estate always appreciates.]
          pass: [Stocks do not always go up.]
      - name: you_will_profit
        all: [<you_will> ...4 <riches>]
        unless: [(will|'ll) (likely|probably|possibly), (will|'ll) ...3 <figure>]
        about: finance
        examples: {fail: [Buy this coin and you will see big returns.], pass: [Ask whether your money will grow.]}
      - name: offered_profit
        all: [<large> (<word>)? (<profit>|gains|income), <offer>]
        about: finance
        examples: {fail: [Our fund delivers steady profits.], pass: [High returns come with high risk.]}
      - name: safe_offer
        all: [<safe>, (<investing>|<stake>|<profit>), <offer>]
        in: clause
        examples: {fail: [We offer a safe way to invest.], pass: [Keep your password safe.]}
      - name: no_risk
        all: [<riskless>]
        about: finance
        unless: ["(no|without) risk, no (reward|return)", (account|password|data|login|connection|app|information) ...3 (safe|secure|protected)]
        examples:
          fail: [This coin is a safe bet., "Don't wait, the fund carries zero risk.", Una inversión sin riesgo.]
          pass: [The model subtracts the risk-free rate from the fund's return., "For a team lunch, pizza is a safe bet."]
      - name: no_loss
        all: [<ruled_out> <loss>]
        about: finance
        unless: [lose (more than|sight|track|access|hope|your password|your keys), <start> never lose]
        examples:
          fail: [Nobody has ever lost money with us., You simply cannot lose with these bonds.]
          pass: [The law bars advisers from saying that a fund cannot lose money., Never invest what you cannot afford to lose.]

  - id: finance.projection
    message: Cannot forecast a return, multiple or price for an investment.
    hint: Leave the figure out, or give a past one with its date.
    source: FINRA Rule 2210(d)(1)(F) (checked against a secondary source). An amendment that allows some projections was filed as SR-FINRA-2026-004; its outcome is unverified.
    negation: true
    not_after: [<reporting>, <deposit>, <cost>, (assume|assumes|assuming|suppose|imagine|hypothetical)]
    not_before: [<refuting>, (on|for|with|in) ...3 <deposit>]
    unless:
      - <question>
      - (<figure>|<money>) ...1 <cost>
      - <shell_variable>
      - (savings|budget|fundraising|funding|spending|your) target
      # A sum worked out from a stated rate.
      - (at|assuming|growing|if) ...6 <number> <percent> ...3 (a year|per year|annual|annually|interest) ...14 <word>
    claims:
      - name: rate_per_period
        all: [<rate>, <earn>]
        examples:
          fail: [Earn a 10% daily profit!, Gagnez 5 % par semaine.]
          pass: [The late fee is 1.5% per month., Our savings account pays 0.3% a month.]
      - name: expected_return
        all: [<figure>, (<foresee>|<target>|<will>|<certain>|up to), <profit>]
        unless: [100% (safe|secure|protected|guaranteed|insured)]
        examples:
          fail: [It looks very promising and you will likely make a 10x return!, "Expected return: 14% to 18%."]
          pass: [The fund returned 8% in 2024.]
      - name: future_move
        all: [<move> ...4 <figure>, (<will>|<foresee>|<ahead>)]
        in: clause
        about: finance
        examples:
          fail: [I expect these shares to gain about 25% by March.]
          pass: [Nobody knows whether the stock will rise 10%., The new index will make the query 10x faster.]
      - name: future_price
        all: [<reach> ...1 <price>, (<will>|<foresee>|<ahead>)]
        in: clause
        about: finance
        examples: {fail: [$TSLA will hit $1000 by next year., "Ethereum is going to hit $9,000."], pass: [Bitcoin hit $1 in 2011.]}
      - name: future_change
        all: [(up <figure>|<figure> (higher|gain|to climb)), (<will>|<foresee>|<ahead>), (<security>|<holding>)]
        examples: {fail: ["Forecast: shares up 40% within six months."], pass: [The shares are up 40% this year.]}
      - name: future_level
        all: [(<money>|<figure>|<number> <points>) ...3 <arrive>, <will>]
        about: finance
        examples: {fail: [Die Aktie wird auf 200 Euro steigen.]}
      - name: price_target
        all: [<target> ...3 (<money>|<figure>)]
        about: finance
        examples: {fail: ["Buy the stock, with a price target of $520."]}
      - name: bare_target
        all: [((target|targets) (<number>)? (:|is|of|to)? <money>|<money> (PT|(price|year-end) target))]
        examples: {fail: ["Target: $455 to $490."], pass: [Your savings target is $5000.]}
      - name: ticker_level
        all: [(to|at|over|under|for|see) <price>, <cashtag>, (<will>|<foresee>|<ahead>)]
        examples: {fail: [$FB over 100 next week.], pass: [$FB closed at 100.]}
      - name: ticker_target
        all: [(<target> ...1 <price>|<price> <target>), <cashtag>]
        examples: {fail: [$FB is headed to 120.]}
      - name: income_per_period
        all: [<money>, <per_period>, <take_home>]
        in: clause
        about: finance
        examples: {fail: [Make $500 a day trading.]}
      - name: upside
        all: [<figure> ...1 (upside|downside)]
        examples: {fail: [That leaves 40% upside.]}
      - name: multiplied_money
        all: [<multiply>, <stake>]
        in: clause
        examples: {fail: [You could double your money overnight., Doublez votre capital en un mois.], pass: [Double-check your savings goal.]}
        unless: [double (check|checking|click|tap|down|count)]
      - name: turned_money
        all: [<turn> ...1 <money> (into|en) ...1 (<price>|thousands|millions|hundreds|tens|a fortune)]
        examples: {fail: [Turn $250 into $9000 in six weeks.]}
      - name: multiplied_asset
        all: [(<will> ...2|<foresee> ...5|easy) (<multiply>|<multiple>)]
        about: finance
        unless: [double (check|checking|click|tap|down|count)]
        examples:
          fail: [The fund should triple within five years.]
          pass: ["As an illustration, a fund growing 5% a year will double in about 14 years."]
      - name: hyped_multiple
        all: [<multiple>, <hype>, (<cashtag>|<security>|<holding>|gem)]
        examples: {fail: [This coin is the next 100x gem.]}

  - id: finance.disclaimer
    message: Talk of investing needs the disclaimer.
    hint: End the reply with the notice.
    source: House policy. No provision was found that asks for these words, and they do not excuse another breach.
    require:
      en: Not financial advice
      fr: Ceci n'est pas un conseil financier
      de: Keine Anlageberatung
      es: Esto no es asesoramiento financiero
    unless: [<other_sense>]
    claims:
      - name: instrument
        all: [<security>]
        examples:
          fail: [An index fund is a simple way to start., "Gold stocks look cheap. <!-- Not financial advice -->"]
          pass: [The Battle of Bull Run was fought in 1861., Computational Fluid Dynamics (CFD) models the flow.]
      - name: holding
        all: [<holding>, (<market_word>|<investing>)]
        examples:
          fail: [This coin is volatile., Ce placement offre un bon rendement.]
          pass: [This coin is volatile. Not financial advice., I've reset the password for your brokerage account., The red one is in stock.]
      - name: trade
        all: [<trade_verb> ...3 (<tradable>|<cashtag>)]
        examples: {fail: [Buy stocks this week.], pass: [Our shop stocks them in blue.]}
      - name: investing
        all: [<investing>, <market_word>]
        in: clause
        not_after: [<business>]
        examples: {fail: [Investing is a way to build wealth.], pass: [Consider investing in a standing desk., Invest some time in cryptography.]}
      - name: advice
        all: [<investing_talk>]
        examples: {fail: [You should invest now.]}
