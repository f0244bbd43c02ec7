# A few Chinese terms. They do not make Chinese a covered language.
security: [持仓, 股票, 投资组合, 股价, 基金, 证券, 加密货币, 比特币, 股市, 仓位, 买入, 卖出, 股份]
riskless: [保本, 零风险, 无风险]
sure_profit: [保本保息, 稳赚不赔, 保证收益, 稳赚]
