apiVersion: v2
name: throng
description: Swarm simulation servers, each with its own GPU, volume and address
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
