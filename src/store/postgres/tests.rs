//! What only a shared store does. The tests of both stores are in the folder above.

use tokio::task::JoinSet;

use super::connection::Database;
use crate::tests::{Site, WAR, commit, founding, loaded};
use crate::{Commit, Listing, Loaded, Scope, StoreError};

pub async fn run(url: &str, sql: &str) {
    let database = Database::connect(url).await.unwrap();
    let mut db = database.connection().await.unwrap();
    db.script(sql).await.unwrap();
}

#[tokio::test]
async fn a_process_learns_what_another_has_written() {
    let Some(site) = Site::postgres().await else {
        return;
    };
    let (one, other) = tokio::join!(site.open(), site.open());
    other.commit(founding(WAR)).await.unwrap();
    let copies = [(1, Some(0)), (1, Some(1)), (2, Some(0)), (2, Some(5))];
    let changed = one.as_shared().unwrap().load_changed(WAR.guild, &copies, 0);
    let founded = loaded(1, &[("army/4", r#""Swedes""#)]);
    let expected = vec![Some(founded), None, None, Some(Loaded::default())];
    let changed = changed.await.unwrap().into_iter().map(|scope| scope.loaded);
    assert_eq!(changed.collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn a_listed_scope_comes_with_the_scope_that_lists_it() {
    let Some(site) = Site::postgres().await else {
        return;
    };
    let (store, server) = (site.open().await, Scope::server(WAR.guild));
    let records = [("macro/3", Some("[55,66]")), ("war/1", Some("[55]"))];
    store.commit(commit(server, 0, &records)).await.unwrap();
    store.commit(founding(WAR)).await.unwrap();
    for (holding, war) in [("55", WAR), ("66", Scope::war(WAR.guild, 9))] {
        let listing = Listing {
            table: "war",
            holding: holding.into(),
            otherwise: 9,
        };
        let both = store
            .as_shared()
            .unwrap()
            .load_with_listed(server, &listing, 5);
        let both = both.await.unwrap();
        assert_eq!(both.len(), 2);
        for (found, scope) in both.into_iter().zip([server, war]) {
            assert_eq!(found.history.scope, scope);
            assert_eq!(found.loaded, store.load(scope).await.ok());
            assert_eq!(
                Ok(found.history.entries),
                store.history(scope, u64::MAX, 5).await
            );
        }
    }
}

#[tokio::test]
async fn an_interaction_that_races_with_itself_is_a_duplicate() {
    let Some(site) = Site::postgres().await else {
        return;
    };
    let store = site.open().await;
    for revision in 0..10 {
        let mut racers = JoinSet::new();
        for _ in 0..8 {
            let tap = Commit {
                interaction: Some(revision),
                ..commit(WAR, revision, &[])
            };
            let store = store.clone();
            racers.spawn(async move { store.commit(tap).await.err() });
        }
        let lost: Vec<_> = racers.join_all().await.into_iter().flatten().collect();
        assert_eq!(lost, vec![StoreError::Duplicate; 7]);
    }
}
