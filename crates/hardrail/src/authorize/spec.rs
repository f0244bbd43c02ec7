//! The sections of a policy that bear on tool calls, as they are written.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::effect::Effect;
use crate::config::{Amount, Date, Duration, Spanned, Table, Text, sections};

/// The sections from which the evaluator is built.
pub(crate) struct Sections<'a> {
    pub tools: &'a Table<ToolGroup>,
    pub human_approval_required: &'a [Text],
    pub unattended: &'a [Text],
    pub describe: &'a Table<Description>,
    pub limits: &'a Limits,
    pub facts: &'a Table<FactType>,
    pub conditions: &'a [Condition],
    pub untrusted: &'a Untrusted,
    pub opt_out: Option<&'a OptOut>,
    pub routines: &'a Table<Routine>,
    pub data: &'a Data,
}

sections! {
    /// One group of tools. Unlisted is denied; deny beats ask beats allow.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct ToolGroup {
        pub allow: Vec<Text>,
        pub ask: Vec<Text>,
        pub deny: Vec<Text>,
        /// Folders or files that any reading tool of the group may read.
        pub allow_read: Option<Vec<Text>>,
        /// Folders or files that any writing tool of the group may change.
        pub allow_write: Option<Vec<Text>>,
    }

    /// What a tool does, and which of its arguments mean what. `leads[].email` reaches into lists.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Description {
        pub effect: Option<Effect>,
        /// A list of records, or their number.
        pub records: Option<Text>,
        /// The money that the call spends.
        pub amount: Option<Text>,
        /// The argument with the currency of that money, which must then be `limits.spend.currency`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub currency: Option<Text>,
        /// Destinations: addresses, phone numbers, channels, accounts.
        pub to: Vec<Text>,
        /// Text that must pass every compliance rule.
        pub text: Vec<Text>,
        pub paths: Vec<Text>,
        /// Arguments in which placeholders are restored even inside a link, a fetch or a publish.
        pub restore: Vec<Text>,
        /// Arguments that are plain data, though they may look like destinations, paths, records or a labelled secret.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub plain: Vec<Text>,
    }

    /// Hard stops, which no approval lifts.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Limits {
        pub spend: Limit,
        pub records: Limit,
    }

    #[derive(Default)]
    pub(crate) struct Limit {
        pub per_call: Option<Spanned<Amount>>,
        pub per_session: Option<Spanned<Amount>>,
        /// For `spend`: the code, such as USD, of every amount in the policy. A call in any other is denied.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub currency: Option<Text>,
    }

    #[derive(Copy, PartialEq)]
    pub(crate) enum FactType {
        #[serde(alias = "bool")]
        Boolean,
        #[serde(alias = "integer")]
        Number,
        #[serde(alias = "text")]
        String,
    }

    /// Tests on one value. All must hold.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Test {
        pub is: Option<Value>,
        #[serde(rename = "in")]
        pub one_of: Option<Vec<Value>>,
        pub not_in: Option<Vec<Value>>,
        pub above: Option<Amount>,
        pub below: Option<Amount>,
        /// The domain of an address or a link.
        pub domain_in: Option<Vec<Text>>,
        pub domain_not_in: Option<Vec<Text>>,
        /// A regular expression. A match in another letter case, or on a part, triggers a condition.
        pub matches: Option<Text>,
    }

    pub(crate) struct Condition {
        pub tool: Text,
        /// Tests by `arg.PATH` or `fact.NAME`. A missing or mistyped input triggers the condition.
        pub when: Table<Test>,
        pub then: Then,
        pub because: Option<String>,
    }

    #[derive(Copy, PartialEq)]
    pub(crate) enum Then {
        Deny,
        Ask,
    }

    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Untrusted {
        /// Tools whose results may hold text written to steer a model.
        pub readers: Vec<Text>,
        /// What becomes of calls other than reads once such a tool has run.
        pub afterwards: Afterwards,
        pub vouched_by: VouchedBy,
        /// What a reading step may pass to an acting step.
        pub handoffs: Table<Table<Test>>,
    }

    #[derive(Copy, Default, PartialEq)]
    pub(crate) enum Afterwards {
        #[default]
        Deny,
        Ask,
        AskUnlessVouched,
    }

    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct VouchedBy {
        /// Tools whose results name trusted destinations.
        pub tools: Vec<Text>,
        /// Trusted destinations. `@acme.example` is every address at that domain.
        pub known: Vec<Text>,
    }

    /// People who must not be contacted.
    pub(crate) struct OptOut {
        pub file: String,
        /// An older file denies every destination.
        pub max_age: Option<Duration>,
    }

    /// A run with nobody there to ask.
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Routine {
        pub exceptions: Vec<Exception>,
    }

    /// Lifts an ask, never a deny.
    pub(crate) struct Exception {
        pub tool: Text,
        #[serde(default)]
        pub when: Table<Test>,
        pub because: String,
        pub approved_by: String,
        /// The last day on which it holds, in UTC.
        pub expires: Date,
    }

    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Data {
        pub legal_basis: Option<String>,
        /// For each tool, the result fields that the model may see and why. The others are dropped.
        pub fields: Table<Table<String>>,
    }
}
