//! The policy file, as it is written.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::authorize::Outcome;
use crate::authorize::spec::{
    Condition, Data, Description, FactType, Limits, OptOut, Routine, Sections, ToolGroup, Untrusted,
};
use crate::check::language::spec::Compliance;
use crate::config::{Date, Duration, Period, Spanned, Table, Text, sections};
use crate::redact::Redaction;

/// The newest format of the policy file.
pub(crate) const VERSION: u32 = 1;

sections! {
    /// What an agent may say, see and do. Every section is optional.
    #[derive(Default)]
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(rename = "Policy"))]
    pub(crate) struct Spec {
        /// The format of this file. Without it, the format is 1.
        #[serde(skip_serializing)]
        pub version: Option<Spanned<u32>>,
        pub agent: Option<String>,
        pub compliance: Compliance,
        pub redaction: Redaction,
        pub tools: Table<ToolGroup>,
        /// Further gates: `any action on more than N records`, `spending more than N`, `anything that sends or writes`.
        pub human_approval_required: Vec<Text>,
        /// Default gates to lift: sends, publishes, deletes, overwrites, spends money, changes permissions.
        pub unattended: Vec<Text>,
        pub describe: Table<Description>,
        pub limits: Limits,
        /// Values that the host supplies, never the model.
        pub facts: Table<FactType>,
        pub conditions: Vec<Condition>,
        pub untrusted: Untrusted,
        pub opt_out: Option<OptOut>,
        pub routines: Table<Routine>,
        pub approvals: Approvals,
        #[serde(skip_serializing_if = "Sessions::is_unset")]
        pub sessions: Sessions,
        pub data: Data,
        pub vendors: Vec<Vendor>,
        /// How long the files in each folder are kept.
        pub retention: Table<Period>,
        pub audit: Option<Audit>,
        pub review: ReviewFacts,
        /// Calls that `hardrail test` decides.
        #[serde(skip_serializing)]
        pub examples: Vec<Example>,
    }

    #[serde(default)]
    pub(crate) struct Approvals {
        /// How long an approval or a rejection holds.
        pub expire_after: Duration,
    }

    /// How sessions are kept in stores and dumps.
    #[derive(Default)]
    pub(crate) struct Sessions {
        /// How long after its last change a stored session ends.
        pub expire_after: Option<Spanned<Duration>>,
        /// An environment variable whose value encrypts them.
        pub key_from_env: Option<String>,
    }

    /// A company that receives the data.
    pub(crate) struct Vendor {
        pub name: String,
        /// Whether it trains on the inputs.
        pub trains: Option<bool>,
        pub keeps: Option<Period>,
        pub region: Option<String>,
        /// Where the data processing agreement is.
        pub agreement: Option<String>,
    }

    pub(crate) struct Audit {
        pub file: String,
        /// An environment variable whose value keys the hash chain.
        pub key_from_env: Option<String>,
    }

    /// What only a person can say, for `hardrail review`.
    #[derive(Default)]
    pub(crate) struct ReviewFacts {
        pub owner: Option<String>,
        /// Where it is written how to revoke the agent's key.
        pub revoke_key: Option<String>,
        /// The day on which counsel read the review.
        pub counsel_seen: Option<Date>,
        /// The edition of the rules that they read, as the review prints it.
        #[serde(skip_serializing)]
        pub counsel_saw: Option<String>,
    }

    #[cfg_attr(feature = "schema", schemars(rename = "CallExample"))]
    pub(crate) struct Example {
        pub tool: String,
        #[serde(default)]
        pub args: Table<Value>,
        #[serde(default)]
        pub facts: Table<Value>,
        pub routine: Option<String>,
        /// Decide as if an untrusted reader had run.
        #[serde(default)]
        pub after_untrusted: bool,
        pub expect: Outcome,
    }
}

impl Spec {
    /// The files that it points to as evidence.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.vendors.iter().filter_map(|vendor| vendor.agreement.as_deref()).chain(self.review.revoke_key.as_deref())
    }

    pub fn on_calls(&self) -> Sections<'_> {
        Sections {
            tools: &self.tools,
            human_approval_required: &self.human_approval_required,
            unattended: &self.unattended,
            describe: &self.describe,
            limits: &self.limits,
            facts: &self.facts,
            conditions: &self.conditions,
            untrusted: &self.untrusted,
            opt_out: self.opt_out.as_ref(),
            routines: &self.routines,
            data: &self.data,
        }
    }

    pub fn env_names(&self) -> impl Iterator<Item = &str> {
        let audit_key = self.audit.iter().filter_map(|audit| audit.key_from_env.as_deref());
        self.redaction
            .secrets_from_env
            .iter()
            .map(|name| name.as_str())
            .chain(audit_key)
            .chain(self.sessions.key_from_env.as_deref())
    }
}

impl Sessions {
    /// A policy without the section keeps its fingerprint, and so the approvals given under it.
    fn is_unset(&self) -> bool {
        self.expire_after.is_none() && self.key_from_env.is_none()
    }

    pub fn validate(&self) -> crate::Result<()> {
        match self.expire_after.as_ref().filter(|period| period.seconds == 0) {
            Some(period) => Err(period.error("a session that expires at once could keep no budget")),
            None => Ok(()),
        }
    }

    pub fn lifetime(&self) -> Option<u64> {
        self.expire_after.as_ref().map(|period| period.seconds)
    }
}

impl Default for Approvals {
    fn default() -> Self {
        Self { expire_after: Duration { seconds: 3600 } }
    }
}
