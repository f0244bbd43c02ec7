# Frequent words of languages that the packs do not cover, by which `compliance.languages` tells them from those it allows.
# Text in another script needs none.
frequent: >-
  il di che è per non una sono della dei delle gli nel nella più anche questo questa con ma ti si ogni senza tuo tua suo
  nostro può hai ho al alla degli essere grazie ciao e la le un
  não uma os em do da dos das você com mais seu sua são é muito também este esta isso pode sem nosso ao pelo obrigado olá
  de que para por o um
  het een van ik je niet dat zijn voor met op ook maar bij naar wordt deze uw geen heeft kunt zonder onze en
  och att det är som på inte för av jag har med till ikke og til af er jeg
  nie się jest że na z w jak czy ale bez dla oraz jsou není
  ve bir bu için ile değil çok olarak ja ei että olla kanssa és az nem egy hogy
  și este în cu pentru yang dan ini untuk tidak dengan anda của và là không
