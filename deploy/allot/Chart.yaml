apiVersion: v2
name: allot
description: Kafka consumer partition assignment as a service.
version: 0.4.0
appVersion: 0.4.0
