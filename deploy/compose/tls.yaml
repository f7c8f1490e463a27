# Added to compose.yaml, this serves the lab and gRPC to everyone on port 443, with the certificate
# in tls/tls.crt and its key in tls/tls.key. User 99 must be able to read both.
services:
  server:
    environment:
      ATWOOD_LOCALHOST_ONLY: "false"
      ATWOOD_BEHIND_TLS_PROXY: "true"
      ATWOOD_PUBLIC_URL: ${PUBLIC_URL:?put PUBLIC_URL=https://YOUR.HOST/ in .env}

  balancer:
    image: haproxy:3.2
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
    environment:
      REPLICAS: server
    ports: ["443:8443"]
    volumes:
      - ../balancer/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - ./tls:/etc/atwood/tls:ro
    stop_grace_period: 25s
