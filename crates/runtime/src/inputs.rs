//! A recipe's inputs and pins, for code that does not know its kind. Code that does asks for them by their type.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use levelwright_core::{KindInputs, KindPin, NameList, NameVisitor, Problem, Rename, Tables};

use crate::Formulas;
use crate::program::Simulator;

/// Everything but values and pins that a generator builds from.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub tables: Tables,
    pub formulas: Formulas,
    pub(crate) simulator: Option<Arc<Simulator>>,
    own: Arc<dyn DynInputs>,
}

impl Inputs {
    pub(crate) fn new(tables: Tables, own: impl KindInputs) -> Self {
        Self { tables, formulas: Formulas::default(), simulator: None, own: Arc::new(own) }
    }

    pub(crate) fn with_own(&self, own: impl KindInputs) -> Self {
        Self { own: Arc::new(own), ..self.clone() }
    }

    /// The kind's own inputs, or `None` if they are of another type.
    pub(crate) fn own<T: KindInputs>(&self) -> Option<&T> {
        (&*self.own as &dyn Any).downcast_ref()
    }

    pub(crate) fn follow_tables(&mut self) -> Result<(), Problem> {
        if let Some(own) = self.own.following(&self.tables)? {
            self.own = own;
        }
        Ok(())
    }

    pub(crate) fn own_name_lists(&self) -> Vec<NameList> {
        self.own.name_lists()
    }

    pub(crate) fn visit_own_names(&mut self, visitor: &mut NameVisitor) {
        self.own = self.own.visited(visitor);
    }

    pub(crate) fn rename_in_text(&mut self, rename: &Rename) {
        self.own = self.own.renamed_in_text(rename);
    }
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        self.tables == other.tables
            && self.formulas == other.formulas
            && self.simulator == other.simulator
            && (Arc::ptr_eq(&self.own, &other.own) || self.own.equals(&*other.own))
    }
}

/// The object-safe interface of [`KindInputs`].
trait DynInputs: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn following(&self, tables: &Tables) -> Result<Option<Arc<dyn DynInputs>>, Problem>;
    fn name_lists(&self) -> Vec<NameList>;
    fn visited(&self, visitor: &mut NameVisitor) -> Arc<dyn DynInputs>;
    fn renamed_in_text(&self, rename: &Rename) -> Arc<dyn DynInputs>;
}

impl<T: KindInputs> DynInputs for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn following(&self, tables: &Tables) -> Result<Option<Arc<dyn DynInputs>>, Problem> {
        Ok(KindInputs::following(self, tables)?.map(|inputs| Arc::new(inputs) as _))
    }

    fn name_lists(&self) -> Vec<NameList> {
        KindInputs::name_lists(self)
    }

    fn visited(&self, visitor: &mut NameVisitor) -> Arc<dyn DynInputs> {
        let mut inputs = self.clone();
        inputs.visit_names(visitor);
        Arc::new(inputs)
    }

    fn renamed_in_text(&self, rename: &Rename) -> Arc<dyn DynInputs> {
        let mut inputs = self.clone();
        inputs.rename_in_text(rename);
        Arc::new(inputs)
    }
}

/// The content that a recipe keeps through rerolls. Having no pins is stored as `None`, never as an empty list.
#[derive(Clone, Debug, Default)]
pub struct Pins(Option<Arc<dyn DynPins>>);

impl Pins {
    /// Returns the pins of type `P`. The slice is empty if the pins belong to another kind.
    pub fn of<P: KindPin>(&self) -> &[P] {
        self.0.as_deref().and_then(|pins| (pins as &dyn Any).downcast_ref::<Vec<P>>()).map_or(&[], Vec::as_slice)
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |pins| pins.count())
    }

    pub(crate) fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.0 = self.0.as_ref().map(|pins| pins.visited(visitor));
    }
}

impl<P: KindPin> From<Vec<P>> for Pins {
    fn from(pins: Vec<P>) -> Self {
        Self((!pins.is_empty()).then(|| Arc::new(pins) as _))
    }
}

impl PartialEq for Pins {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(pins), Some(other)) => Arc::ptr_eq(pins, other) || pins.equals(&**other),
            (pins, other) => pins.is_none() && other.is_none(),
        }
    }
}

/// The object-safe interface of a list of [`KindPin`]s.
trait DynPins: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn count(&self) -> usize;
    fn visited(&self, visitor: &mut NameVisitor) -> Arc<dyn DynPins>;
}

impl<P: KindPin> DynPins for Vec<P> {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn count(&self) -> usize {
        self.iter().map(P::count).sum()
    }

    fn visited(&self, visitor: &mut NameVisitor) -> Arc<dyn DynPins> {
        let mut pins = self.clone();
        pins.iter_mut().for_each(|pin| pin.visit_names(visitor));
        Arc::new(pins)
    }
}
