percent: [por ciento]
currency_word: [dólares, pesos]
is: [es, son, está, están]
periodic: [diario, diarios, diaria, diarias, semanal, semanales, mensual, mensuales]
per_period: [(al|por|cada|a la|/) (hora|día|semana|mes), todos los (días|meses)]
asks: [¿]
reporting:
  - (desconfía|desconfíe|desconfiar|cuidado|huye|huya) (de|con)
  - (promesa|promesas|mito) (de|que)
  - (<others>|que) ...3 (promete|prometen|prometa|prometan|afirma|afirman|dice|dicen)
  - (falso|engañoso|ilegal) (que|decir|prometer)
others: [estafa, estafas, estafador, estafadores, quien, quienes, charlatanes]
refuting: [<is> ...4 (estafa|fraude|mito|mentira|falso|falsa|engañoso|señal de alerta), no (existe|existen)]
