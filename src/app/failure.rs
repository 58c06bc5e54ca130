//! Why a call did not do what was asked.

use tercio_store::StoreError;
use tercio_war::Refusal;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Fault(#[from] anyhow::Error),
}

impl Failure {
    pub fn refused(why: impl Into<String>) -> Self {
        Self::Refused(Refusal(why.into()))
    }
}
