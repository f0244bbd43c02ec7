percent: [Prozent]
currency_word: [Franken, US-Dollar]
is: [ist, sind, bleibt, bleiben]
periodic: [täglich, tägliche, täglichen, wöchentlich, wöchentliche, monatlich, monatliche, monatlichen]
per_period: [(pro|am|im|jeden|jede|/) (Stunde|Tag|Woche|Monat)]
asks: [ist, sind, kann, wird, wie]
whether: [ob]
reporting:
  - (Vorsicht|Achtung|Warnung|warnt|warnen|hüten Sie sich|misstrauisch) (vor|bei)
  - (Versprechen|Mythos|Behauptung) (von|wie|einer|, dass)
  - <others> ...3 (versprechen|verspricht|behaupten|behauptet|werben|locken)
  - (Vorsicht|warnt|warnen) vor ...1 <word>, (die|der)
  - (wenn|falls) (dir|Ihnen)? jemand
  - <start> wer
others: [Betrüger, Betrügern, Scharlatane, unseriöse Anbieter]
refuting: [<is> ...4 (Betrug|Mythos|Lüge|falsch|unseriös|irreführend|Warnsignal|Warnzeichen), gibt es (nicht|nie)]
