//! A description of a problem's inputs or of its functions, as it is typed and as it is understood.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grammar::{Description, Function, Layout, Reach};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct InputSpec {
    /// The lines of the input, as names of values.
    pub layout: String,
    /// The type of each name in the layout, such as "int 1..10^5".
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    /// The graph that the values of a repeated line form.
    #[serde(default)]
    pub graphs: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct FunctionSpec {
    /// Each parameter's name and type.
    #[serde(default)]
    pub parameters: Vec<String>,
    /// The type of the result.
    pub returns: String,
    /// Whether the items of the result may come in any order.
    #[serde(default)]
    pub any_order: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Typed {
    Input(InputSpec),
    Functions(BTreeMap<String, FunctionSpec>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Typed", try_from = "Typed")]
pub struct Described {
    pub typed: Typed,
    whole: Arc<Description>,
}

/// What a group's tests are held to, beyond the description.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Narrowing {
    /// Narrower types, by name.
    pub values: BTreeMap<String, String>,
    /// The only functions that they call; any, if this is empty.
    pub functions: Vec<String>,
}

impl Narrowing {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Typed {
    fn parse(
        &self,
        Narrowing { values: narrower, functions: only }: &Narrowing,
    ) -> Result<Description, String> {
        let declared = match self {
            Self::Input(_) if !only.is_empty() => {
                return Err("`functions` is for a function task; remove it".into());
            }
            Self::Input(InputSpec { layout, values, graphs }) => {
                return Description::of_layout(Layout { lines: layout, values, graphs, narrower });
            }
            Self::Functions(declared) => declared,
        };
        if let Some(name) = only.iter().find(|name| !declared.contains_key(*name)) {
            return Err(format!("functions: `{name}` is not declared; correct the name"));
        }
        let mut functions: Vec<Function> = Vec::new();
        for (name, spec) in declared.iter().filter(|(name, _)| only.is_empty() || only.contains(name)) {
            if let Some(twin) = functions.iter().find(|it| Function::key(&it.name) == Function::key(name)) {
                return Err(format!(
                    "[functions.{name}]: is another spelling of `{}`; rename one",
                    twin.name
                ));
            }
            functions.push(Function::parse(name, &spec.parameters, &spec.returns, spec.any_order, narrower)?);
        }
        let parameters = || functions.iter().flat_map(|function| function.parameters.root.fields());
        match narrower.keys().find(|name| parameters().all(|field| field.name != **name)) {
            Some(name) => Err(format!("values.{name}: is not a parameter; correct the name")),
            None => Ok(Description::Calls(functions)),
        }
    }
}

impl TryFrom<Typed> for Described {
    type Error = String;

    fn try_from(typed: Typed) -> Result<Self, String> {
        Ok(Self { whole: typed.parse(&Narrowing::default())?.into(), typed })
    }
}

impl From<Described> for Typed {
    fn from(described: Described) -> Self {
        described.typed
    }
}

impl std::ops::Deref for Described {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.whole
    }
}

impl Described {
    pub fn narrowed(&self, narrowing: &Narrowing) -> Result<Description, String> {
        self.typed.parse(narrowing)
    }

    /// Holds an input to the description, and then to its group's narrower one.
    pub fn validate_in(&self, narrowing: &Narrowing, input: &str) -> Result<Reach, String> {
        let reach = self.validate(input)?;
        if !narrowing.is_empty() {
            self.narrowed(narrowing)?.validate(input).map_err(|why| format!("{why}, for its group"))?;
        }
        Ok(reach)
    }
}
