"""What a workspace stores: settings, documents and decisions."""
