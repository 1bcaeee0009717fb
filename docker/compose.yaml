# In this folder, once:  docker compose run --rm credentials --host NAME
# Then:                  docker compose up --detach gpu      (or cpu)
# For browsers too:      docker compose up --detach web

x-service: &service
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-server: &server
  <<: *service
  # SIGTERM saves every simulation.
  stop_grace_period: 2m
  environment:
    THRONG_CREDENTIALS_DIR: /etc/throng/credentials
    THRONG_HTTP_LISTEN: 0.0.0.0:7465
    THRONG_LOG_FORMAT: json
  ports:
    # To serve the network, put an address of this host in the place of 127.0.0.1. A port that
    # Docker publishes is open even where the host's firewall says otherwise.
    - "127.0.0.1:7464:7464"
    # Health and metrics need no token, so only the host sees them.
    - "127.0.0.1:7465:7465"
  volumes:
    - credentials:/etc/throng/credentials:ro
    - data:/var/lib/throng

services:
  gpu:
    <<: *server
    image: throng:gpu
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu, graphics, compute, utility] }

  cpu:
    <<: *server
    profiles: [cpu]
    image: throng:cpu
    build: { context: .., dockerfile: docker/Dockerfile, target: cpu }

  web:
    <<: *service
    profiles: [web]
    image: throng:gpu
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    # So it finds either server at its published address, which the certificate names.
    network_mode: host
    entrypoint: [throng, web]
    # Browsers must give the token that this gives the server, so it grants them nothing more.
    command:
      - tls://127.0.0.1:7464
      - --tls-ca=/etc/throng/credentials/cert.pem
      - --token-file=/etc/throng/credentials/tokens
      # To serve the network, put an address of this host here.
      - --listen=127.0.0.1:7466
      - --tls-cert=/etc/throng/credentials/cert.pem
      - --tls-key=/etc/throng/credentials/key.pem
      - --web-token-file=/etc/throng/credentials/tokens
    # The image's check is the server's.
    healthcheck: { disable: true }
    volumes:
      - credentials:/etc/throng/credentials:ro

  credentials:
    profiles: [setup]
    image: throng:gpu
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    entrypoint: [throng-server, credentials, /etc/throng/credentials]
    network_mode: none
    # It prints the tokens.
    logging:
      driver: none
    volumes:
      - credentials:/etc/throng/credentials

volumes:
  credentials: { name: throng-credentials }
  data: { name: throng-data }
