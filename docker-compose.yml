# Neo4j with Graph Data Science, and the dashboard. See docs/database.md.
services:
  password:
    image: busybox:1.37
    command: ["sh", "-c", "test -s /secret/auth || echo neo4j/$$(head -c 32 /dev/urandom | sha256sum | cut -c 1-32) > /secret/auth"]
    volumes: ["secret:/secret"]

  neo4j:
    image: neo4j:5.26-community
    depends_on:
      password: {condition: service_completed_successfully}
    environment:
      NEO4J_AUTH_FILE: /secret/auth
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2G
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["graph:/data", "secret:/secret:ro"]
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 5s
      retries: 60

  dashboard:
    build: .
    hostname: localhost  # which makes the link that it prints work on the host
    depends_on:
      neo4j: {condition: service_healthy}
    environment:
      NEO4J_URI: bolt://neo4j:7687
    entrypoint: ["sh", "-c", 'NEO4J_AUTH=$$(cat /secret/auth) exec finatlas "$$@"', "--"]
    command: ["serve", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
    ports: ["127.0.0.1:8501:8501"]
    volumes: ["workspace:/workspace", "secret:/secret:ro", "./documents:/documents:ro"]

volumes:
  graph:
  secret:
  workspace:
