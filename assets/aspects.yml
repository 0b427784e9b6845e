# For example_reviews.csv.
room: [room, bed, bathroom, shower]
staff: [staff, service, reception]
breakfast: [breakfast, coffee, food]
location: [location, station, harbour]
