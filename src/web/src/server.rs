//! Accepting browsers, with limits that keep them from using up the daemon's descriptors.

use std::{sync::Arc, time::Duration};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore};

/// Further ones wait their turn.
pub const MOST_CONNECTIONS: usize = 256;
const TIME_TO_ASK: Duration = Duration::from_secs(10);
/// A connection has one request, and this long to take delivery of its reply.
const LIFETIME: Duration = Duration::from_secs(120);

pub(crate) async fn serve(mut listener: TcpListener, routes: Router) {
    let (places, mut http) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK).keep_alive(false);
    while let Ok(place) = places.clone().acquire_owned().await {
        let (stream, _) = Listener::accept(&mut listener).await;
        let exchange = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            let _ = tokio::time::timeout(LIFETIME, exchange).await;
            drop(place);
        });
    }
}
